// A whole program's simulated time, against what CUDA events measured on an H100.
#include <fmt/core.h>

#include "sim/config/load.hpp"
#include "sim/gpu/simulate.hpp"
#include "sim/support/files.hpp"
#include "sim/support/text.hpp"
#include "tests/support/catch.hpp"
#include "tools/tracing/tracer.hpp"

using namespace warpsim;

TEST_CASE("Sequences of launches and copies take as long as CUDA events say") {
  const std::filesystem::path source = WARPSIM_SOURCE_DIR "/validation/timeline";
  const TemporaryDirectory folder;
  const config::Config gpu = config::load("h100");
  tracing::compile({source / "timeline.cu"}, gpu.architecture, {}, folder.path() / "timeline");

  const std::string table = read_file(source / "h100.csv", 1 << 20);
  const auto rows = split(table, "\n");
  const auto microseconds = [](std::string_view row) {
    return std::stod(std::string(split(row, ",").at(1)));
  };
  const auto simulate = [&](const std::string& name) {
    tracing::trace_program({folder.path() / "timeline", name}, gpu, folder.path() / "trace");
    const trace::TraceReader trace(folder.path() / "trace");
    return gpu::simulate(trace, gpu, {.flush_caches = false}).program_seconds.value_or(0) * 1e6;
  };
  const double nothing = simulate("nothing");
  double errors = 0;
  for (const std::string_view row : std::span(rows).subspan(2)) {
    const std::string name(split(row, ",").at(0));
    const double measured = microseconds(row) - microseconds(rows.at(1));
    const double simulated = simulate(name) - nothing;
    fmt::print("{:<24}{:>9.1f} us measured{:>9.1f} simulated{:>+7.1f}%\n", name, measured, simulated,
               100 * (simulated / measured - 1));
    CHECK(simulated == Approx(measured).epsilon(0.3));
    errors += std::abs(simulated / measured - 1);
  }
  CHECK(errors / static_cast<double>(rows.size() - 2) < 0.1);
}
