// A user's own export from ncu, the figures of accuracy, and the baseline.
#include <algorithm>

#include "sim/config/load.hpp"
#include "sim/gpu/simulate.hpp"
#include "sim/support/files.hpp"
#include "tests/support/catch.hpp"
#include "validation/accuracy/baseline.hpp"
#include "validation/accuracy/calibration.hpp"
#include "validation/accuracy/counter_errors.hpp"
#include "validation/accuracy/metric_names.hpp"
#include "validation/accuracy/ncu_export.hpp"
#include "validation/accuracy/published.hpp"
#include "validation/accuracy/report.hpp"

using namespace warpsim;
using namespace warpsim::validation;

namespace {

const std::string kDetails = R"csv(==PROF== Connected to process 7
the program says "hello, and 1,2
"ID","Process ID","Kernel Name","Block Size","Grid Size","CC","Section Name","Metric Name","Metric Unit","Metric Value","Rule Name","Rule Description"
"0","7","void ns::second<(int)4>(const float *)","(64, 1, 1)","(2, 1, 1)","9.0","SOL","Elapsed Cycles","cycle","4,629",
"0","7","void ns::second<(int)4>(const float *)","(64, 1, 1)","(2, 1, 1)","9.0","SOL","Duration","usecond","3.25",
"0","7","void ns::second<(int)4>(const float *)","(64, 1, 1)","(2, 1, 1)","9.0","SOL","SM Frequency","cycle/nsecond","1.42",
"0","7","void ns::second<(int)4>(const float *)","(64, 1, 1)","(2, 1, 1)","9.0","SOL","","","","Rule","A ""small"" grid,
over two lines"
)csv";

constexpr const char* kBarrier = "smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio";
constexpr const char* kWait = "smsp__average_warps_issue_stalled_wait_per_issue_active.ratio";

Validation with_cycles(const std::vector<std::uint64_t>& simulated) {
  ProgramComparison program{{.name = "demo"}};
  for (const std::uint64_t cycles : simulated) {
    const auto launch = static_cast<unsigned>(program.kernels.size() + 1);
    program.kernels.push_back({{.sass_hash = "a", .cycles = 100'000},
                               {.launch = launch, .name = "k", .sass_hash = "a", .cycles = cycles}});
  }
  return {.programs = {program}};
}

}  // namespace

TEST_CASE("Scaled units and each locale's separators give base units") {
  const auto metrics_of = [](const std::string& values) {
    return parse_ncu_csv(R"("ID","Kernel Name","a.sum","b.sum","c.per_second","d.per_second")"
                         "\r\n"
                         R"("","","Mbyte","ms","Ghz","Kbyte/s")"
                         "\r\n"
                         R"("0","k",)" +
                         values)
        .at(0)
        .metrics;
  };
  const metrics::Metrics expected{
      {"a.sum", 1234.5e6}, {"b.sum", 2e6}, {"c.per_second", 1.5e9}, {"d.per_second", 1e6}};
  CHECK(metrics_of(R"("1,234.50","2","1.50","1,000")") == expected);
  CHECK(metrics_of(R"("1.234,50","2","1,50","1.000")") == expected);
  CHECK(metrics_of("\"1\xe2\x80\xaf"
                   "234,50\",\"2\",\"1,50\",\"1 000\"") == expected);
  CHECK(parse_ncu_csv("\xef\xbb\xbfID,Kernel Name,a.sum\n,,Kbyte\n0,\"k(int, int)\",3")
            .at(0)
            .metrics.at("a.sum") == 3000);
  CHECK_THROWS_WITH(parse_ncu_csv("\xff\xfeI"), mentions("UTF-16"));
  CHECK_THROWS_WITH(parse_ncu_csv("ID,Kernel Name\r0,k\r"), mentions("not CR"));
  for (const char* header : {"ID\tKernel Name", "\"ID\"\t\"Kernel Name\"", "Kernel Name,ID"})
    CHECK_THROWS_WITH(parse_ncu_csv(std::string("title\n") + header),
                      mentions("line 2") && mentions("must start with the column ID"));
}

TEST_CASE("An export of the details page finds its launch among others") {
  const TemporaryDirectory folder;
  write_file(folder.path() / "ncu.csv", kDetails);
  const std::string second = "kernel void ns::second<4>(float const*)\nwarps 2\n";
  write_file(folder.path() / "typed", "kernel first\nEXIT\n" + second + "EXIT\n" + second + "blocks 2\nEXIT");
  const config::Config gpu = config::load("h100");
  const NcuExport measured(folder.path() / "ncu.csv", gpu);
  const trace::TraceReader trace(folder.path() / "typed");
  CHECK(measured.match(trace) == std::vector{3U});
  CHECK_THAT(measured.notes().back(), mentions("--set clocks.sm=1420MHz"));

  const KernelComparison kernel =
      measured.compare({}, {gpu::simulate(trace, gpu).kernels.at(2)}).kernels.at(0);
  CHECK(kernel.measured.cycles == 4629);
  CHECK(kernel.measured.metrics.at("gpu__time_duration.sum") == 3250);
  CHECK((kernel.judged() && kernel.wrong_counts.empty()));

  write_file(folder.path() / "typed", second + "EXIT");
  CHECK_THROWS_WITH(measured.match(trace::TraceReader(folder.path() / "typed")),
                    mentions("second with 2x1x1 blocks"));
  CHECK_THROWS_WITH(NcuExport(folder.path() / "ncu.csv", config::load("a100")),
                    mentions("measured on sm_90"));
  CHECK_THROWS_WITH(NcuExport(folder.path() / "typed", gpu), mentions("lists no launch"));
}

TEST_CASE("The headline figures are worked out from cycles, counters and stall reasons") {
  Validation validation = with_cycles({110'000, 70'000});
  auto& kernels = validation.programs[0].kernels;
  const auto counters = [](double read, double written, double barrier) {
    return metrics::Metrics{
        {"dram__bytes_read.sum", read}, {"dram__bytes_write.sum", written}, {kBarrier, barrier}, {kWait, 2}};
  };
  kernels[0].measured.metrics = kernels[1].measured.metrics = counters(100, 0, 6);
  kernels[0].simulated.metrics = counters(100, 10, 3);
  kernels[1].simulated.metrics = counters(70, 0, 0);
  const std::vector<ComparedKernel> judged = validation.judged(Suite::Applications);
  const std::vector<CounterError> errors = counter_errors(judged);
  CHECK(summarise(judged).share_close == 0.5);
  REQUIRE(std::ranges::count(errors, kDramBytes, &CounterError::name) == 1);
  CHECK(std::ranges::find(errors, kDramBytes, &CounterError::name)->mean == Approx(20));
  CHECK(leading_stall_agreement(judged) == 0.5);
  CHECK(!leading_stall_agreement(with_cycles({100'000}).kernels()));
  CHECK(errors.back().mean == Approx((15.0 + 75) / 2));

  validation.programs.push_back(with_cycles({104'000}).programs[0]);
  validation.programs[1].program.is_held_out = true;
  CHECK(validation.summaries().front().family == "(held out)");
  CHECK(validation.summaries().front().mean == Approx(0.04));
  CHECK(validation.kernels().front().kernel->simulated.cycles == 70'000);
}

TEST_CASE("A baseline fails a mean or a kernel that has become worse") {
  const TemporaryDirectory folder;
  Baseline written;
  written.update(with_cycles({110'000, 80'000}));
  write_file(folder.path() / "baseline.json", written.to_json());
  const Baseline baseline(folder.path() / "baseline.json");
  using Reasons = std::vector<std::string>;
  CHECK(baseline.regressions(with_cycles({90'000, 120'900})).empty());
  CHECK(baseline.regressions(with_cycles({111'000, 79'000})) ==
        Reasons{"applications: the mean error has gone from 15.0% to 16.0%"});
  CHECK(baseline.regressions(with_cycles({116'000, 100'000})) ==
        Reasons{"demo: k has gone from +10.0% to +16.0%"});
  CHECK(Baseline().regressions(with_cycles({100'000})) ==
        Reasons{"the baseline holds none of these kernels"});

  Validation recompiled = with_cycles({110'000, 80'000});
  recompiled.programs[0].kernels[1].simulated.sass_hash = "b";
  CHECK(baseline.regressions(recompiled) == Reasons{"demo can no longer be compared with its measurement"});
}

TEST_CASE(
    "Figures that set a preset do not vouch for it, and errors say whose measurements they are against") {
  const PublishedComparison comparison{
      "a100",
      0.1,
      {{.series = "a", .published = 100, .sets_preset = true, .simulated = 100},
       {.series = "a", .published = 100, .source = "them", .simulated = 85}}};
  CHECK(comparison.summaries().back().mean == Approx(0.15));
  CHECK_FALSE(comparison.passes());
  for (const std::string& report : {to_text(comparison), to_json(comparison), to_html(comparison)})
    CHECK_THAT(report, mentions("against other people"));
}

TEST_CASE("Calibration finds the value that explains a measurement, and leaves a key that cannot") {
  config::Config gpu = config::load("h100", {"l1.latency=20"});
  const auto error = [](const config::Config& trial) { return (trial.l1.latency + 9.0) / 50 - 1; };
  CHECK(fit(gpu, "l2.latency", error) == Approx(-0.42));
  CHECK(gpu.l2.latency == config::load("h100").l2.latency);
  CHECK(fit(gpu, "l1.latency", error) == 0);
  CHECK(gpu.l1.latency == 41);

  for (const CalibrationStep& step : calibration_steps({})) {
    INFO(step.key);
    const auto kernels =
        read_measurement(measurement_path(select_programs({step.program}).at(0), "h200", "")).kernels;
    CHECK(std::ranges::count(kernels, step.kernel,
                             [](const MeasuredKernel& one) { return short_name(one.name); }) == 1);
    CHECK_NOTHROW(config::changed(gpu, {step.key + "=1x"}));
  }
}

TEST_CASE("A lone point is a thousands separator only where it can be nothing else") {
  const auto metrics_of = [](const std::string& cycles, const std::string& time) {
    return parse_ncu_csv("ID;Kernel Name;c.max;t.sum\n;;cycle;us\n0;k;" + cycles + ";" + time).at(0).metrics;
  };
  CHECK(metrics_of("31.643", "") == metrics::Metrics{{"c.max", 31643}});
  CHECK(metrics_of("31.643", "1.250") == metrics::Metrics{{"c.max", 31643}, {"t.sum", 1.25e6}});
  CHECK(metrics_of("31643", "0,125") == metrics::Metrics{{"c.max", 31643}, {"t.sum", 125}});
  CHECK(metrics_of("1,031,643", "1.250") == metrics::Metrics{{"c.max", 1031643}, {"t.sum", 1250}});
  CHECK(parse_ncu_csv("ID;Kernel Name;numa__id_cpu;t.sum\n0;k;0,1;1.25").at(0).metrics.at("t.sum") == 1.25);
  CHECK_THROWS_WITH(metrics_of("31643", "1.250"), mentions("'1.250' (t.sum of launch 1) is ambiguous"));
  CHECK_THROWS_WITH(metrics_of("31.643", "1.25"), mentions("ambiguous") && mentions("LC_ALL=C"));
}

TEST_CASE("An export finds its launch whatever ncu made of the name, and after skipped ones") {
  const TemporaryDirectory folder;
  const std::string kernel = "kernel void ns::(anonymous namespace)::mark<4>(int*)\n";
  write_file(folder.path() / "typed", kernel + "EXIT\n" + kernel + "NOP\nEXIT\n" + kernel + "NOP\nNOP\nEXIT");
  const trace::TraceReader trace(folder.path() / "typed");
  const config::Config gpu = config::load("h100");
  const auto match = [&](const std::string& rows, std::optional<unsigned> first = {}) {
    write_file(folder.path() / "ncu.csv",
               "ID,Kernel Name,gpc__cycles_elapsed.max,smsp__inst_executed.sum\n" + rows);
    return NcuExport(folder.path() / "ncu.csv", gpu).match(trace, first);
  };
  for (const std::string name :
       {"void unnamed>::mark<4>(int *)", "void ns::<unnamed>::mark<(int)4>(int *)", "mark"})
    CHECK(match("0," + name + ",5000,1") == std::vector{1U});
  CHECK(match("0,mark,5000,2\n1,mark,5000,3") == std::vector{2U, 3U});
  CHECK(match("0,mark,5000,\n1,mark,5000,\n2,mark,5000,") == std::vector{1U, 2U, 3U});
  CHECK_THROWS_WITH(match("0,mark,5000,"), mentions("launch 1 or 2") && mentions("--first-launch"));
  CHECK(match("0,mark,5000,", 3) == std::vector{3U});
}
