// tests/fixtures/capture-v1 and capture-v2, which a real GPU made from programs/sample.cu.
#include <rapidcheck.h>

#include <nlohmann/json.hpp>
#include <random>

#include "sim/report/kernel_names.hpp"
#include "sim/trace/reader.hpp"
#include "tests/capture/captured.hpp"

namespace warpsim::test {
namespace {
namespace fs = std::filesystem;

constexpr std::uintmax_t kMostBytes = 1 << 20;

nlohmann::json kernels_of_run(const Shell& shell, Words arguments) {
  arguments.insert(arguments.begin(), {"run", "--json", "result.json"});
  check_success(shell.warpsim(arguments));
  return nlohmann::json::parse(read_file(shell.file("result.json"), kMostBytes)).at("kernels");
}

/// The fixture with one file replaced.
fs::path copy_with(const Shell& shell, const std::string& name, const std::string& bytes) {
  fs::path folder = shell.file("copy");
  fs::create_directory(folder);
  for (const fs::path& file : capture::files_of(kFixture))
    write_file(folder / file.filename(), file.filename() == name ? bytes : read_file(file, kMostBytes));
  return folder;
}

}  // namespace

TEST_CASE("A GPU's capture ends with that GPU's memory, and simulates as its trace does", "[threads]") {
  const Shell shell;
  const ProcessResult traced = shell.warpsim({"trace", "-o", "out.wst", kFixture});
  check_error(traced, 0, {"launch 3, weigh, was not captured: it ran in a CUDA Graph"});
  CHECK_THAT(traced.output, mentions("4 bit for bit, 1 within tolerance, 0 different"));

  const trace::TraceReader trace(shell.trace_file());
  REQUIRE(trace.commands().size() == 5);
  CHECK(trace.launch_number(2) == 4);
  CHECK(trace.commands()[2].launch.cluster.x == 2);
  CHECK(trace.commands()[3].launch.cooperative);
  CHECK(kernels_of_run(shell, {kFixture}) == kernels_of_run(shell, {"out.wst"}));
}

TEST_CASE("A GPU's capture of version 2 has the graph's launch, and the copies") {
  const Shell shell;
  const ProcessResult traced = shell.warpsim({"trace", "-o", "out.wst", kSecondFixture});
  CHECK_THAT(traced.output, mentions("5 bit for bit, 1 within tolerance, 0 different"));
  const trace::TraceReader trace(shell.trace_file());
  REQUIRE(trace.commands().size() == 12);
  CHECK(trace.commands()[0].kind == trace::CommandKind::CopyToDevice);
  CHECK(trace.commands()[7].graph_launch == 1);
  CHECK(trace.commands()[11].host_waited_for == std::vector<std::uint32_t>{10});
  CHECK(kernels_of_run(shell, {"--cache-control", "none", kSecondFixture}).size() == 6);
}

TEST_CASE("The report of a capture opens with where the time goes, and --kernel picks launches") {
  const Shell shell;
  const std::string report = shell.warpsim({"run", kFixture}).output;
  CHECK(report.find("Where the time goes:") < report.find("Launch 1"));
  const nlohmann::json picked =
      kernels_of_run(shell, {"--kernel", "cluster", "--cache-control", "none", kFixture});
  REQUIRE(picked.size() == 1);
  CHECK(picked[0].at("name") == "swap_in_cluster");
  check_error(shell.warpsim({"run", "--kernel", "gemm", kFixture}), kBadInput, {"matches none"});
}

TEST_CASE("Long names keep what tells a framework's kernels apart") {
  CHECK(report::brief_name("ns::saxpy(int, float*)") == "ns::saxpy(int, float*)");
  CHECK(report::brief_name(
            "void at::native::vectorized_elementwise_kernel<8, at::native::(anonymous "
            "namespace)::silu_kernel(at::TensorIteratorBase&)::{lambda()#1}::operator()() "
            "const::{lambda(c10::Half)#1}, std::array<char*, 2ul> >(int, std::array<char*, 2ul>)") ==
        "vectorized_elementwise_kernel<8, silu_kernel, array<char*, 2ul> >");
}

TEST_CASE("A launch that ends with other memory than the GPU's fails the run") {
  const Shell shell;
  change_fixture(shell, [](capture::Launch& launch) {
    if (launch.symbol != "softplus") return;
    for (capture::Region& region : launch.memory) region.after = region.before;
  });
  const ProcessResult result = shell.warpsim({"run", "changed"});
  check_error(result, 1, {"launch 6, softplus, does not end with the GPU's memory"});
  CHECK_THAT(result.output, mentions("Note: Launch 6 does not end with the GPU's memory"));
  check_error(shell.warpsim({"timeline", "changed"}), 1, {"does not end with the GPU's memory"});
  check_error(shell.warpsim({"explain", "changed"}), kBadInput, {"launch 6, softplus, does not end"});
}

TEST_CASE("Every question about a capture emulates only the launches that --kernel picks") {
  const Shell shell;
  change_fixture(shell, [](capture::Launch& launch) {
    if (launch.symbol == "softplus") launch.symbol = "absent";
  });
  check_error(shell.warpsim({"occupancy", "changed"}), kBadInput, {"launch 6", "no kernel absent"});
  for (const char* question : {"occupancy", "explain", "timeline"})
    check_success(shell.warpsim({question, "changed", "--kernel", "1"}));
  const ProcessResult compared = shell.warpsim({"compare", "changed/", "--kernel", "1", "--kernel", "4"});
  CHECK_THAT(compared.output, mentions("A: changed on h100 (--kernel 1), weigh") &&
                                  mentions("B: changed on h100 (--kernel 4), swap_in_cluster"));
}

TEST_CASE("A sweep of a capture gives what run does, and keeps a trace for each --kernel") {
  const Shell shell;
  for (const char* kernel : {"1", "cluster"}) {
    check_success(shell.warpsim({"sweep", kFixture, "--kernel", kernel, "-o", "swept"}));
    const auto swept = nlohmann::json::parse(read_file(shell.file("swept/sweep.json"), kMostBytes));
    CHECK(swept["points"][0]["kernels"] == kernels_of_run(shell, {"--kernel", kernel, kFixture}));
  }
  check_error(shell.warpsim({"sweep", kFixture, "--kernel", "cluster", "--gpu", "a100", "-o", "swept"}),
              kBadInput, {"capture-v1 on a100: kernel swap_in_cluster cannot run on this GPU"});
}

TEST_CASE("A capture is never written over") {
  const Shell shell;
  change_fixture(shell, [](capture::Launch&) {});
  check_error(shell.warpsim({"trace", "-o", "changed/data", "changed"}), kBadInput, {"is an input"});
  check_error(shell.warpsim({"run", "--json", "changed/launches", "changed"}), kBadInput, {"is an input"});
}

TEST_CASE("A journal that is cut anywhere keeps its whole lines, and says that it was cut") {
  const Shell shell;
  const std::string text = read_file(capture::journal_path(kFixture), kMostBytes);
  const std::size_t second_launch = text.find("\"number\":2");
  const capture::Capture cut(copy_with(shell, "launches", text.substr(0, second_launch)));
  CHECK(cut.journal.launches.size() == 1);
  CHECK(!cut.journal.has_ended);
}

TEST_CASE("A changed byte is found") {
  const Shell shell;
  capture::Capture(kFixture).check_whole();
  std::mt19937 random(1);
  for (const std::string name : {"launches", "data"}) {
    const std::string whole = read_file(fs::path(kFixture) / name, kMostBytes);
    for (int trial = 0; trial < 100; ++trial) {
      std::string bytes = whole;
      bytes[random() % (bytes.size() - 1)] ^= 0x55;
      CHECK_THROWS_AS(capture::Capture(copy_with(shell, name, bytes)).check_whole(), InputError);
    }
  }
}

TEST_CASE("Stored bytes come back as they were") {
  CHECK(rc::check([](const std::vector<std::pair<std::uint16_t, char>>& runs) {
    std::string bytes;
    for (const auto& [length, value] : runs) bytes.append(length, static_cast<char>(value & 1));
    const TemporaryDirectory folder;
    capture::StoreWriter writer(folder.path(), kMostBytes);
    const capture::ChunkId id = writer.add(bytes);
    RC_ASSERT(writer.add(bytes) == id);
    RC_ASSERT(capture::StoreReader(folder.path()).read(id, bytes.size()) == bytes);
  }));
}

}  // namespace warpsim::test
