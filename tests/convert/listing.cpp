#include "tests/convert/folder.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

constexpr const char* kTyped = R"(kernel first
blocks 2
threads 40
repeat 2100
  @P0 LDG.E R0, [R2.64] ; guard=0x15 address=8*thread + 64*i
end
STG.E [R2.64], R0 ; address=64 signal
kernel second
blocks 2
cluster 2
UTMALDG.2D.MULTICAST [UR8], [UR4], UR6 ; box=64x3 pitch=4096 barrier=8 multicast=3 stall=3 yield
SYNCS.PHASECHK.TRANS64.TRYWAIT P0, [UR5], R2 ; address=8 until=1 write=2
LDSM.16.M88.2 R4, [R0] ; wait=1,2
)";

}  // namespace

TEST_CASE_METHOD(Folder, "A listing and a saved trace lose nothing") {
  const std::string text = listing(put("typed", kTyped));
  CHECK_THAT(text, mentions("0000 000000ff guard=00000015 global=0x100+16"));
  CHECK_THAT(text, mentions("until=shared:0x8:1"));
  CHECK(listing(put("text", text)) == text);
  CHECK(listing(put("windows", replaced(text, "\n", "\r\n"))) == text);
  trace::TraceReader(path("text")).save(path("saved.wst"));
  CHECK(listing(path("saved.wst")) == text);

  trace::TraceReader(path("text")).save(path("second.wst"), [](unsigned launch, const auto&) {
    return launch == 2;
  });
  const trace::TraceReader second(path("second.wst"));
  CHECK(second.kernels().at(0).name == "second");
  CHECK(second.launch_number(0) == 2);
}

TEST_CASE_METHOD(Folder, "A bad listing is refused with its line and cause") {
  const std::string text = listing(put("typed", "LDS R0, [R1]\nEXIT"));
  const auto refuses = [&](const char* old, const char* by, const char* words) {
    CHECK_THROWS_WITH(listing(put("bad", replaced(text, old, by))), mentions(words));
  };
  refuses("\"registers\":", "\"registers\":2147483648,\"was\":", "over 255 registers");
  refuses("listing 1", "listing 2", "bad:1: the listing has format version 2");
  refuses("\nend\n", "\n", "cut off");
  refuses("0010 ffffffff", "0020 ffffffff", "bad:12: the kernel has no instruction at 0020");
  refuses("0010 ffffffff", "0010 ffffffff global=0x0+4", "does not apply");
  refuses("0x0+4", "0x0,0x4", "an address is missing");
  refuses("warp 0", "warp 1", "from 0 to 0");
  refuses("block 0", "block 1", "expected 'block 0'");
  refuses("\"kernel\":0", "\"kernel\":1", "unknown kernel");
}
