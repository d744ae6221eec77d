// What validation reads: programs, ncu's CSV and stored measurements.
#include <rapidcheck.h>

#include <algorithm>

#include "sim/config/load.hpp"
#include "sim/support/error.hpp"
#include "tests/support/catch.hpp"
#include "validation/accuracy/metric_names.hpp"
#include "validation/accuracy/profiler.hpp"
#include "validation/accuracy/work_folder.hpp"

using namespace warpsim;
using namespace warpsim::validation;
namespace fs = std::filesystem;

namespace {

const std::string kCsv = R"csv(==PROF== Connected to process 3328 (saxpy)
"ID","Kernel Name","Block Size","Grid Size","device__attribute_display_name","gpc__cycles_elapsed.max","hits.pct","gone"
"","","","","","cycle","%",""
"0","first(int, float)","(256, 1, 1)","(16384, 2, 1)","NVIDIA H200","1,032,632","33.19","n/a"
"1","second()","(32, 4, 2)","(1, 1, 1)","NVIDIA H200","4629","0","n/a"
)csv";

std::string replaced(std::string text, std::string_view old, std::string_view by) {
  return text.replace(text.find(old), old.size(), by);
}

Profile timed(double cycles, double nanoseconds) {
  return {{.kernel = "k",
           .metrics = {{kCycles, cycles}, {kWarpInstructions, 7}, {"gpu__time_duration.sum", nanoseconds}}}};
}

}  // namespace

TEST_CASE("ncu's CSV gives launches with their numbers") {
  const Profile profile = parse_ncu_csv(kCsv);
  REQUIRE(profile.size() == 2);
  CHECK(profile[0].kernel == "first(int, float)");
  CHECK(profile[0].card == "NVIDIA H200");
  CHECK(profile[0].grid == Extent{16384, 2, 1});
  CHECK(profile[1].block == Extent{32, 4, 2});
  CHECK(profile[0].metrics.at(kCycles) == 1032632);
  CHECK(profile[0].metrics.at("hits.pct") == 33.19);
  CHECK_FALSE(profile[0].metrics.contains("gone"));
}

TEST_CASE("A damaged CSV is refused with its line") {
  CHECK_THROWS_WITH(parse_ncu_csv(kCsv.substr(0, kCsv.size() - 4)),
                    mentions("line 5 of ncu's CSV: it is cut off"));
  CHECK_THROWS_WITH(parse_ncu_csv(replaced(kCsv, ",\"33.19\"", "")),
                    mentions("line 4 of ncu's CSV: it has 7 fields"));
  CHECK_THROWS_WITH(parse_ncu_csv(replaced(kCsv, "(32, 4, 2)", "(32, 4)")),
                    mentions("'(32, 4)' is not a size"));
  CHECK_THROWS_WITH(parse_ncu_csv(replaced(kCsv, "Kernel Name", "Name")),
                    mentions("no column 'Kernel Name'"));
  CHECK(rc::check([](char letter) {
    std::string text = kCsv;
    text[*rc::gen::inRange<std::size_t>(0, text.size())] = letter;
    try {
      RC_ASSERT(parse_ncu_csv(text).size() <= 2U);
    } catch (const InputError& error) {
      RC_ASSERT(std::string_view(error.what()).starts_with("line "));
    }
  }));
}

TEST_CASE("Runs combine into the median one, with the counters that were asked for") {
  const Profile counters = {{.kernel = "k", .metrics = {{kLoadSectors, 64}, {kCycles, 1}, {"unasked", 1}}}};
  const MeasuredKernel kernel = combine_runs({timed(900, 9), timed(100, 1), timed(200, 2)}, counters).at(0);
  CHECK(kernel.cycles == 200);
  CHECK(kernel.cycles_by_run == std::vector<std::uint64_t>{900, 100, 200});
  CHECK(kernel.metrics ==
        metrics::Metrics{
            {kCycles, 200}, {kWarpInstructions, 7}, {"gpu__time_duration.sum", 2}, {kLoadSectors, 64}});

  CHECK_THROWS_WITH(combine_runs({timed(1, 1), {}}, counters), mentions("launches differ from run to run"));
  CHECK_THROWS_WITH(combine_runs({counters}, counters), mentions("ncu gave no smsp__inst_executed.sum"));
}

TEST_CASE("A measurement survives its file, and a damaged one is refused") {
  const TemporaryDirectory folder;
  const fs::path file = folder.path() / "k.json";
  const Measurement measurement{{"card", "580.1", "13.0.88", "2025.3", "2026-01-02", 4, 4600},
                                {{"k(int)",
                                  "00ff",
                                  {4, 2, 1},
                                  {32, 1, 1},
                                  21000,
                                  {21000, 20900},
                                  {9, 9},
                                  {{"count", 1e12}, {"share", 0.25}}}}};
  write_measurement(file, measurement);
  CHECK(read_measurement(file) == measurement);

  const std::string text = read_file(file, 1 << 20);
  const auto refuses = [&](const std::string& damaged, const std::string& words) {
    write_file(file, damaged);
    CHECK_THROWS_WITH(read_measurement(file), mentions("k.json: ") && mentions(words));
  };
  refuses(text.substr(0, 100), "parse error at line");
  refuses(replaced(text, "\"format_version\": 1", "\"format_version\": 2"), "version 2");
  refuses(replaced(text, "sass_hash", "hash"), "'sass_hash' not found");
  refuses(replaced(text, "0.25", "\"much\""), "must be number");
  refuses(replaced(text, "21000", "-5"), "not a positive whole number");
  refuses(std::string(100'000, '['), "nested");
}

TEST_CASE("Programs are picked by name, family, suite or path, once each") {
  CHECK(select_programs({"basic"}).size() == 12);
  CHECK(select_programs({"saxpy", "basic", WARPSIM_SOURCE_DIR "/validation/kernels/saxpy.cu"}).size() == 12);
  CHECK(select_programs({"saxpy"}).at(0).asked_by_name);
  CHECK_THROWS_WITH(select_programs({"saxpi"}), mentions("did you mean 'saxpy'"));
  for (const Program& program : select_programs({})) {
    INFO(program.name);
    CHECK((program.suite == Suite::Applications && program.family != "other" && !program.asked_by_name));
  }
}

TEST_CASE("A user's program declares its family and races, and keeps its measurements beside it") {
  const TemporaryDirectory folder;
  const fs::path source = folder.path() / "saxpy.cu";
  write_file(source, "// Family: mine\r\n// Polls or races: lock, Scan\r\nint main() {}\n");
  const Program program = select_programs({source}).at(0);
  CHECK(program.family == "mine");
  CHECK(program.polls_or_races("void cub::DeviceScanKernel<int>()"));
  CHECK_FALSE(program.polls_or_races("reduce(int*)"));
  CHECK(measurement_path(program, "h200", "") == folder.path() / "measured/h200/saxpy.json");
  CHECK(measurement_path(program, "h200", "elsewhere") == "elsewhere/h200/saxpy.json");
  CHECK_THROWS_WITH(select_programs({"saxpy", source}), mentions("have the same name"));
}

TEST_CASE("A source's checksum follows what it includes") {
  const TemporaryDirectory folder;
  const fs::path source = folder.path() / "main.cu";
  write_file(source, "#include \"outer.cuh\"\n");
  write_file(folder.path() / "outer.cuh", "  #  include \"inner.cuh\"\n#include \"outer.cuh\"\n");
  write_file(folder.path() / "inner.cuh", "int n = 1;");
  const std::uint64_t before = source_checksum(source);
  write_file(folder.path() / "unrelated.cuh", "int n = 3;");
  CHECK(source_checksum(source) == before);
  write_file(folder.path() / "inner.cuh", "int n = 2;");
  CHECK(source_checksum(source) != before);
}

TEST_CASE("No measurement of the H100 is lost, and applications whose counts varied say so") {
  unsigned measured = 0;
  for (const Program& program : select_programs({})) {
    INFO(program.name);
    const fs::path file = measurement_path(program, "h100", "");
    if (!fs::exists(file)) continue;
    ++measured;
    const Measurement measurement = read_measurement(file);
    CHECK(measurement.conditions.card == config::load("h100").product);
    for (const MeasuredKernel& kernel : measurement.kernels) {
      const auto [least, most] = std::ranges::minmax(kernel.instructions_by_run);
      CHECK((least == most || program.polls_or_races(kernel.name)));
    }
  }
  CHECK(measured >= 65);
}
