#include "tools/cli/workload.hpp"

#include <algorithm>

#include "sim/capture/capture.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/trace/accel_sim/import.hpp"
#include "tools/tracing/tracer.hpp"

namespace warpsim::cli {
namespace fs = std::filesystem;

void Workload::add_to(CLI::App& command, const std::string& description) {
  command.add_option("files", files_, description)->type_name("FILE");
  command
      .add_option("--nvcc-flags", nvcc_flags_,
                  "More flags for nvcc, as in --nvcc-flags='-DN=512 -use_fast_math'")
      ->type_name("FLAGS");
}

explore::Subject Workload::subject() const {
  return {{files_.begin(), files_.end()}, command_, CLI::detail::split_up(nvcc_flags_)};
}

fs::path Workload::given_trace() const { return subject().is_trace() && !is_capture() ? files_[0] : ""; }

bool Workload::is_capture() const { return files_.size() == 1 && capture::recognises(files_[0]); }

std::vector<std::string> Workload::program(const config::Config& gpu, const fs::path& folder) const {
  std::vector<std::string> command = command_;
  if (files_.empty()) return command;
  const fs::path program = folder / fs::path(*std::ranges::find_if(files_, explore::is_cuda_source)).stem();
  tracing::compile({files_.begin(), files_.end()}, gpu.architecture, CLI::detail::split_up(nvcc_flags_),
                   program);
  command.insert(command.begin(), program);
  return command;
}

capturing::TracedCapture Workload::trace(const config::Config& gpu, const fs::path& trace,
                                         const trace::LaunchFilter& wanted, unsigned threads) const {
  if (is_capture()) return capturing::trace_capture(files_[0], trace, {wanted, threads});
  const TemporaryDirectory folder;
  tracing::trace_program(program(gpu, folder.path()), gpu, trace, {.threads = threads});
  return {};
}

bool Workload::has_lone_launches() const {
  return given_trace().empty() || trace::accel_sim::recognises(given_trace());
}

capturing::TracedCapture Workload::make_launches(const config::Config& gpu, const fs::path& folder,
                                                 const trace::LaunchFilter& wanted,
                                                 const trace::LaunchSink& sink, unsigned threads) const {
  if (is_capture()) return capturing::trace_captured_launches(files_[0], folder, sink, {wanted, threads});
  if (given_trace().empty()) {
    const TemporaryDirectory for_program;
    tracing::trace_launches(program(gpu, for_program.path()), gpu, folder, sink, {.threads = threads});
  } else {
    trace::accel_sim::import_each(given_trace(), folder, wanted, sink);
  }
  return {};
}

}  // namespace warpsim::cli
