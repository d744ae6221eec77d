#include "sim/views/perfetto.hpp"

#include <nlohmann/json.hpp>

#include "sim/support/process.hpp"
#include "tests/support/catch.hpp"
#include "tests/views/recorded.hpp"

using namespace warpsim;
using namespace warpsim::test;
using Json = nlohmann::json;

namespace {

constexpr const char* kPackage = WARPSIM_SOURCE_DIR "/.tools/perfetto";
// Prints a trace as JSON, and fails if it holds a field that the schema does not know.
constexpr const char* kParser = R"(
import sys
from google.protobuf.json_format import MessageToJson
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace
trace = Trace.FromString(open(sys.argv[1], "rb").read())
size = trace.ByteSize()
trace.DiscardUnknownFields()
assert trace.ByteSize() == size
print(MessageToJson(trace))
)";

struct Slice {
  std::string name;
  std::uint64_t start = 0, end = 0;

  bool operator==(const Slice&) const = default;
};

/// Slices and counter values by the path of their track.
struct Parsed {
  std::map<std::string, std::vector<Slice>> slices;
  std::map<std::string, std::vector<double>> counters;

  explicit Parsed(const std::string& bytes) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "trace", bytes);
    const ProcessResult parsed =
        run_process({"python3", "-c", kParser, folder.path() / "trace"},
                    {.environment = {{"PYTHONPATH", kPackage}}, .capture_output = true});
    REQUIRE(parsed.succeeded());
    const Json trace = Json::parse(parsed.output);
    for (const Json& packet : trace["packet"]) add(packet);
    for (const auto& track : open_) CHECK(track.second.empty());
  }

 private:
  void add(const Json& packet) {
    if (packet.contains("trackDescriptor")) {
      const Json& track = packet["trackDescriptor"];
      const std::string parent = track.contains("parentUuid") ? paths_.at(track["parentUuid"]) : "";
      paths_[track["uuid"]] =
          track.contains("parentUuid") ? parent + "/" + track["name"].get<std::string>() : "";
      if (track.contains("counter")) counters[paths_[track["uuid"]]];
      return;
    }
    const Json& event = packet.at("trackEvent");
    const std::string& path = paths_.at(event["trackUuid"]);
    const std::uint64_t time = std::stoull(packet["timestamp"].get<std::string>());
    if (event["type"] == "TYPE_COUNTER") {
      counters.at(path).push_back(event["doubleCounterValue"]);
    } else if (event["type"] == "TYPE_SLICE_BEGIN") {
      open_[path].push_back({event["name"], time});
    } else {
      REQUIRE_FALSE(open_[path].empty());
      slices[path].push_back({open_[path].back().name, open_[path].back().start, time});
      open_[path].pop_back();
    }
  }

  std::map<std::string, std::string> paths_;
  std::map<std::string, std::vector<Slice>> open_;
};

}  // namespace

TEST_CASE("Perfetto's own schema reads kernels, blocks, warps and counters") {
  if (!std::filesystem::exists(kPackage)) {
    WARN("skipped: tools/setup/perfetto_schema.sh has not been run");
    return;
  }
  const std::string code = "FFMA R0, R0, R1, R1\nFMUL R0, R0, R1 ; mask=0xf\n";
  const Parsed alone(
      views::perfetto(Recorded("kernel <a>\nblocks 2\n" + code + "kernel b\n" + code, {"sm.count=2"}).run()));
  CHECK(alone.slices.at("/Launches/Kernels") == std::vector<Slice>{{"<a>", 0, 28}, {"b", 28, 55}});
  CHECK(alone.slices.at("/Blocks/SM 1/Slot 0") == std::vector<Slice>{{"block 1", 11, 18}});
  const auto& warp = alone.slices.at("/Launches/Warps of SM 0/Scheduler 0/Slot 0");
  CHECK(std::vector(warp.begin(), warp.begin() + 4) ==
        std::vector<Slice>{{"FFMA", 12, 13}, {"wait", 13, 16}, {"FMUL", 16, 17}, {"block 0 warp 0", 12, 17}});
  CHECK(std::ranges::max(alone.counters.at("/Launches/Resident warps")) == 2);

  const std::string slow = repeat(500, "FFMA R0, R0, R1, R1");
  const Parsed together(
      views::perfetto(Recorded("kernel a\n" + slow + "kernel b\nstream 1\n" + slow + "kernel c\n" + code, {},
                               {.flush_caches = false})
                          .run()));
  const auto& first_row = together.slices.at("/Launches/Kernels");
  CHECK(together.slices.at("/Launches 2/Kernels").at(0).start < first_row.at(0).end);
  CHECK(first_row.at(1).start == first_row.at(0).end + 1000);  // the gap in a stream
}
