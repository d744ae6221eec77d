#include "sim/config/load.hpp"

#include "sim/config/parameters.hpp"
#include "sim/support/files.hpp"
#include "tests/support/catch.hpp"

using namespace warpsim;
using namespace warpsim::config;

namespace {

class Files {
 public:
  std::string file(const std::string& name, const std::string& text) const {
    write_file(folder_.path() / name, text);
    return folder_.path() / name;
  }
  void refuses(const std::string& text, const std::string& message) const {
    CHECK_THROWS_WITH(load(file("bad.yaml", text)), mentions(message));
  }

 private:
  TemporaryDirectory folder_;
};

}  // namespace

TEST_CASE("A whole config as the first release wrote it still loads") {
  const Config config = load(WARPSIM_SOURCE_DIR "/tests/fixtures/config-v1.yaml");
  CHECK(config.sm.count == 132);
  CHECK(config.l2.size == 50 << 20);
  CHECK(config.sm.tma.present);
  CHECK(config.tlb.miss_latency == load("h100").tlb.miss_latency);
  CHECK_THAT(roundings(config).at(0), mentions("config-v1.yaml does not set") && mentions("preset h100"));
}

TEST_CASE_METHOD(Files, "A key that a file lacks comes from the preset of its architecture") {
  for (const auto& [architecture, preset] :
       {std::pair("80", "a100"), {"86", "rtx4090"}, {"89", "rtx4090"}, {"90", "h100"}}) {
    const Config config = load(file("few.yaml", std::string("sm.count: 7\narchitecture: ") + architecture));
    CHECK(config.sm.count == 7);
    CHECK(config.l2.size == load(preset).l2.size);
    CHECK(config.origins.at("l2.size") == load(preset).origins.at("l2.size"));
    CHECK_THAT(config.notes.at(0), mentions(std::string("preset ") + preset));
  }
  refuses("architecture: 90\nlaunch.latency: 2x\n", "bad.yaml:2: launch.latency has no earlier value");
}

TEST_CASE("The presets have their data sheets' figures") {
  const auto check = [](const std::string& name, unsigned sms, Bytes l2_mib, double gigabytes_a_second) {
    const Config config = load(name);
    CHECK(config.sm.count == sms);
    CHECK(config.l2.size == l2_mib << 20);
    CHECK(config.dram_bandwidth() == Approx(gigabytes_a_second * 1e9).epsilon(0.002));
  };
  check("a100", 108, 40, 2039);
  check("H100", 132, 50, 3350);
  check("h200", 132, 60, 4814);
  check("rtx4090", 128, 72, 1008);
}

TEST_CASE("Every number of every preset says where it comes from") {
  for (const std::string& name : preset_names()) {
    for (const auto& [key, origin] : load(name).origins) {
      const std::string kind = origin.substr(0, origin.find(':'));
      CAPTURE(name, key);
      CHECK((kind == "specification" || kind == "microbenchmark" || kind == "measured" ||
             kind == "compiler" || kind == "publication" || kind == "fit" || kind == "assumption"));
    }
  }
}

TEST_CASE_METHOD(Files, "Files extend presets and each other, and --set has the last word") {
  file("base.yaml", "extends: a100\nsm:\n  count: 10\nl2.size: 20 MiB\n");
  const Config config =
      load(file("mine.yaml", "sm: {count: 12, max_blocks: 8}\nextends: base.yaml\n"), {"sm.max_blocks=4"});
  CHECK(config.name == "mine");
  CHECK(config.architecture == 80);
  CHECK(config.sm.count == 12);
  CHECK(config.l2.size == 20 << 20);
  CHECK(config.sm.max_blocks == 4);
  CHECK_THAT(config.origins.at("l2.size"), mentions("base.yaml:4"));
}

TEST_CASE_METHOD(Files, "A printed config reads back the same") {
  for (const std::string& name : preset_names()) {
    const Config config = load(name, {"l2.size=6000KiB", "dram.activate=13.75ns"});
    const Config again = load(file("printed.yaml", to_yaml(config)));
    CHECK(to_yaml(again) == to_yaml(config));
    CHECK(again.dram.activate == config.dram.activate);
  }
}

TEST_CASE_METHOD(Files, "Values read the same as people type and save them") {
  for (const char* size :
       {"40MiB", "40 MB", "40mb", "40\u00a0MB", "40960 KiB", "41943040", " 0.0390625 GiB "}) {
    CHECK(load("h100", {std::string("l2.size=") + size}).l2.size == 40 << 20);
  }
  CHECK(load("h100", {"clocks.sm=1.98GHz"}).clocks.sm == load("h100").clocks.sm);
  const Config config = load(file("windows.yaml",
                                  "\xef\xbb\xbf"
                                  "Extends: H200\r\nSM:\r\n  Count:\t7\r\n"));
  CHECK(config.sm.count == 7);
  CHECK(config.dram.channels == 94);
}

TEST_CASE_METHOD(Files, "A bad config is refused with its key, line and cause") {
  const std::string start = "extends: h100\n";
  refuses(start + "sm:\n  cuont: 3\n", "bad.yaml:3: unknown key 'sm.cuont'; did you mean 'sm.count'?");
  refuses(start + "sm:\n  count: 1000000000\n",
          "bad.yaml:3: sm.count: 1000000000 is outside the range 1 to 1024");
  refuses(start + "sm.count: 2.5\n", "not a whole number");
  refuses(start + "sm.count:\n", "needs a value");
  refuses(start + "sm: 4\n", "a group of keys");
  refuses(start + "sm.count: 4\nsm: {count: 5}\n", "bad.yaml:3: sm.count is given twice");
  refuses(start + "clocks.sm: 1980\n", "needs one of the units MHz, GHz");
  refuses(start + "clocks.sm: 1,98 GHz\n", "has a comma");
  refuses(start + "l2.slices: 7\n", "must be a multiple of l2.partitions");
  refuses(start + "format_version: 2\n", "format version 2");
  refuses(start + "sm: [\n", "bad.yaml:3");
  refuses(start + "sm:\n\tcount: 4\n", "no tabs");
  refuses("sm.count: 4\n", "extends: h100");
  refuses("extends: bad.yaml\n", "'extends' loops");
  refuses("extends: h10\n", "did you mean 'h100'");
  refuses("extends: h100 # old Mac\rsm.count: 4\r", "not CR");
  refuses("", "one YAML mapping");
  CHECK_THROWS_WITH(load("h100", {"sm.count"}), mentions("KEY=VALUE"));
}

TEST_CASE_METHOD(Files, "A number may be a multiple of what it was") {
  CHECK(load("h100", {"l2.size=2x"}).l2.size == 100 << 20);
  CHECK(load("h100", {"sm.count=0.1 X"}).sm.count == 13);
  CHECK(load("h100", {"clocks.dram=1GHz", "clocks.dram=1.5x"}).clocks.dram == 1.5e9);
  CHECK(load(file("half.yaml", "extends: a100\nsm.count: 0.5x\n")).sm.count == 54);
  CHECK(changed(load("h100"), {"product=2x"}).product == "2x");
  CHECK_THROWS_WITH(load("h100", {"sm.count=10x"}), mentions("1320 is outside the range"));
  CHECK_THROWS_WITH(changed(load("h100"), {"l2.slices=7"}), mentions("h100: l2.slices (7) must be"));
}

TEST_CASE("Values that act as smaller ones are pointed out") {
  for (const std::string& name : preset_names()) CHECK(roundings(load(name)).empty());
  CHECK_THAT(roundings(load("h100", {"sm.pipes.fp32.lanes=96"})).at(0), mentions("fp32.lanes acts as 64"));
  CHECK_THAT(roundings(load("h100", {"sm.pipes.fp32.lanes=256"})).at(0), mentions("fp32.lanes acts as 128"));
  CHECK_THAT(roundings(load("h100", {"l2.size=300KiB"})).at(0), mentions("acts as 160 KiB"));
}

TEST_CASE("Bits are not taken for bytes, and careless case is still bytes") {
  for (const char* text :
       {"400 Gb/s", "400Gbps", "400 gbit/s", "0.4 Tb/s", "50 GB/s", "50 gb/s", "50 GBps"}) {
    CAPTURE(text);
    CHECK(parse_quantity(text, Unit::Bandwidth) == 50e9);
  }
  for (const char* text : {"40 mb", "40 MB", "40mib", "320 Mbit"})
    CHECK(parse_quantity(text, Unit::Size) == 40 << 20);
  CHECK_THROWS_WITH(parse_quantity("40 Mb", Unit::Size), mentions("write MB or Mbit"));
}

TEST_CASE("Both ends of every range are accepted, in any unit") {
  Config config = load("h100");
  for (const Parameter& parameter : parameters(config)) {
    if (!parameter.number()) continue;
    for (const double end : {parameter.least, parameter.most}) {
      CAPTURE(parameter.key, end);
      CHECK_NOTHROW(parameter.set(format_quantity(end, parameter.unit)));
    }
  }
  CHECK(load("h100", {"dram.latency=10us"}).dram.latency == 10e-6);
  CHECK_THROWS_WITH(load("h100", {"dram.latency=10.001us"}), mentions("outside the range"));
}
