// The files of tests/fixtures/ named *-v1 were written by a release, and are never made again.
// tests/trace/ and tests/config/ look further into the trace and the config.
#include <fmt/core.h>

#include "sim/support/checksum.hpp"
#include "tests/command/user.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

struct Stored : User {
  static std::string fixture(const std::string& name) { return WARPSIM_SOURCE_DIR "/tests/fixtures/" + name; }

  /// A copy in which the 1 that follows `before` is a 2.
  std::string newer(const std::string& name, const std::string& before) const {
    std::string bytes = read_file(fixture(name), 1 << 20);
    ++bytes.at(bytes.find(before) + before.size());
    write(name, bytes);
    return name;
  }
};

}  // namespace

TEST_CASE_METHOD(Stored, "Traces and configs of version 1 run") {
  const auto instructions = [&](const std::string& trace) {
    check_success(warpsim({"run", fixture(trace), "--gpu", fixture("config-v1.yaml"), "--json", "out.json"}));
    return json("out.json")["kernels"][0]["metrics"]["smsp__inst_executed.sum"];
  };
  CHECK(instructions("trace-v1.wst") == 128 * 224);
  CHECK(instructions("listing-v1.txt") == 204);
}

TEST_CASE_METHOD(Stored, "Results and measurements of version 1 are compared") {
  check_success(
      warpsim({"compare", fixture("result-v1.json"), fixture("measurement-v1.json"), "--json", "out.json"}));
  const nlohmann::json answer = json("out.json");
  CHECK(answer["a"]["metrics"]["gpc__cycles_elapsed.max"] == 9600);
  CHECK(answer["b"]["metrics"]["gpc__cycles_elapsed.max"] == 33135);
  CHECK(answer["b"]["measured"] == true);
}

TEST_CASE_METHOD(Stored, "A result still has every key of version 1") {
  check_success(warpsim({"run", fixture("trace-v1.wst"), "--cache-control", "none", "--json", "out.json"}));
  const nlohmann::json now = json("out.json").flatten();
  const auto then = nlohmann::json::parse(read_file(fixture("result-v1.json"), 1 << 20)).flatten();
  for (const auto& entry : then.items()) {
    CAPTURE(entry.key());
    CHECK(now.contains(entry.key()));
  }
}

TEST_CASE_METHOD(Stored, "A newer version is refused by name") {
  const auto refuses = [&](const Words& command, const std::string& kind) {
    check_error(warpsim(command), kBadInput,
                {command.back(), "the " + kind + " has format version 2, and this warpsim reads version 1"});
  };
  std::string trace = read_file(fixture("trace-v1.wst"), 1 << 20);
  trace.at(8) = 3;
  write("newer.wst", trace);
  check_error(warpsim({"run", "newer.wst"}), kBadInput,
              {"newer.wst", "the trace has format version 3, and this warpsim reads version 2"});
  refuses({"run", newer("listing-v1.txt", "warpsim listing ")}, "listing");
  refuses({"config", "--gpu", newer("config-v1.yaml", "format_version: ")}, "config");
  refuses({"compare", "stream.sass", newer("result-v1.json", "\"format_version\": ")}, "result");
  refuses({"compare", "stream.sass", newer("measurement-v1.json", "\"format_version\": ")}, "measurement");

  // These also hold what this version would refuse for another reason.
  const std::string heading = R"({"record":"warpsim capture","format_version":3})";
  std::filesystem::create_directory(file("layer"));
  write("layer/launches", fmt::format("{:016x} {}\nanother kind of line\n", checksum(heading), heading));
  check_error(warpsim({"run", "layer"}), kBadInput,
              {"the capture has format version 3, and this warpsim reads version 2"});
  write("study.yaml", "novelty: 1\nformat_version: 2\n");
  refuses({"sweep", "study.yaml"}, "sweep");
  write("lesson.yaml", read("study.yaml"));
  refuses({"lesson", "lesson.yaml"}, "lesson");
  write("old.html", R"(<script type="application/json" id="data">{"format_version":2}</script>)");
  refuses({"run", "stream.sass", "--html", "new.html", "--baseline", "old.html"}, "page");
}
