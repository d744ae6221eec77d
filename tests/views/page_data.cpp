#include <nlohmann/json.hpp>

#include "sim/views/html.hpp"
#include "sim/views/roofline.hpp"
#include "sim/views/source_text.hpp"
#include "tests/support/catch.hpp"
#include "tests/views/recorded.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("The roofline counts the operations of the lanes that work") {
  const Recorded mixed(
      "FFMA R0, R1, R2, R3\n@P0 FADD R4, R1, R2 ; guard=0xff\nHMMA.16816.F32 R8, R12, R16, R8");
  const auto kinds = views::arithmetic(mixed.run(), mixed.first());
  REQUIRE(kinds.size() == 2);
  CHECK(kinds[0].operations == 2 * 16 * 8 * 16);
  CHECK(kinds[0].peak == Approx(2 * 4 * 342e9).epsilon(0.01));
  CHECK(kinds[1].operations == 2 * 32 + 8);
  CHECK(kinds[1].peak == Approx(2 * 128e9));
  const Recorded integers("IADD3 R0, R1, R2, R3");
  CHECK(views::arithmetic(integers.run(), integers.first()).at(0).operations == 32);
}

TEST_CASE("A page has the warm times of launches, and their sum for each kernel") {
  const Recorded twice("kernel a\nNOP\nkernel a\nNOP");
  const views::Run cold = twice.run();
  CHECK(views::run_data(cold)["kernels"][0]["warm_nanoseconds"].is_null());
  metrics::RunResult timed = cold.result;
  for (metrics::KernelResult& kernel : timed.kernels) kernel.warm_seconds = 1e-6;
  const auto data = views::run_data({cold.label, cold.config, cold.trace, timed});
  CHECK(data["launches"][0]["warm_nanoseconds"].get<double>() == Approx(1000));
  CHECK(data["kernels"][0]["warm_nanoseconds"].get<double>() == Approx(2000));
}

TEST_CASE("A page sums launches by NVTX range and by line of Python") {
  const Recorded thrice("kernel a\nNOP\nkernel a\nNOP\nkernel a\nNOP");
  const views::Run plain = thrice.run();
  CHECK(views::run_data(plain)["ranges"].empty());
  CHECK(views::run_data(plain)["python_lines"].empty());
  metrics::RunResult placed = plain.result;
  placed.kernels[1].python_line = placed.kernels[2].python_line = "model.py:3";
  placed.kernels[1].ranges = {{"layer", 1}};
  placed.kernels[2].ranges = {{"layer", 2}, {"attention", 3}};
  const auto data = views::run_data({plain.label, plain.config, plain.trace, placed});
  CHECK(data["python_lines"][0]["line"] == "model.py:3");
  CHECK(data["python_lines"][0]["launches"] == 2);
  CHECK(data["python_lines"][1]["line"].get<std::string>().empty());
  CHECK(data["ranges"][0]["instances"] == 2);
  CHECK(data["ranges"][1]["path"] == std::vector<std::string>{"layer", "attention"});
  CHECK(data["ranges"][1]["percent"].get<double>() == Approx(100.0 / 3).epsilon(0.1));
}

TEST_CASE("A trace cannot put any file into a page") {
  const TemporaryDirectory folder;
  for (const char* name : {"kernel.cu", "id_rsa"})
    write_file(folder.path() / name, "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n");
  const std::map<std::uint32_t, std::string> around{{1, "1"}, {2, "2"}, {3, "3"}, {4, "4"}};
  CHECK(views::source_lines(folder.path() / "kernel.cu", {1}, {}) == around);
  CHECK(views::source_lines("/moved/kernel.cu", {1}, {&folder.path(), 1}) == around);
  CHECK(views::source_lines(folder.path() / "kernel.cu", {7}, {}).empty());
  CHECK(views::source_lines(folder.path() / "id_rsa", {1}, {}).empty());
  std::filesystem::create_symlink("id_rsa", folder.path() / "link.cu");
  CHECK(views::source_lines(folder.path() / "link.cu", {1}, {}).empty());
}

TEST_CASE("Two runs of many busy launches stay under 10 MB") {
  std::string text;
  // Every issue slot of the window is used, with a mask, while the other warps change state in each cycle.
  for (int i = 0; i < 6; ++i) {
    text += "kernel k" + std::to_string(i) + "\nblocks 2\nwarps 32\n" +
            repeat(320 + i, "IADD3 R0, R1, R2, RZ ; mask=0x7fffffff\nFADD R4, R1, R2 ; mask=0x7fffffff");
  }
  const Recorded busy(text);
  const auto run = views::run_data(busy.run());
  CHECK(run["launches"][0]["name"] == "k5");
  CHECK(run["launches"][0].contains("views"));
  CHECK_FALSE(run["launches"][5].contains("views"));
  CHECK(views::html(busy.run(), run.dump()).size() < 10'000'000);
}
