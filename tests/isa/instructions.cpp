#include <rapidcheck.h>

#include <algorithm>

#include "sim/isa/dependence.hpp"
#include "tests/support/catch.hpp"

using namespace warpsim::isa;

namespace {

using Ids = std::vector<RegisterId>;
using Stalls = std::vector<unsigned>;

Usage usage_of(const char* text) { return usage(parse_instruction(text)); }

struct Code {
  explicit Code(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) instructions.push_back(parse_instruction(line));
    used = usages(instructions);
  }

  std::vector<ControlCode> derived(const std::vector<Jump>& jumps = {}) const {
    return derive_control_codes(instructions, used, jumps, assumed_speeds(90));
  }
  Stalls retimed(const Stalls& stalls, const PipeSpeeds& actual) const {
    return retime(instructions, used, branch_jumps(instructions), stalls, assumed_speeds(90), actual);
  }

  std::vector<Instruction> instructions;
  std::vector<Usage> used;
};

PipeSpeeds with(Pipe pipe, Pace pace) {
  PipeSpeeds speeds = assumed_speeds(90);
  speeds[pipe] = pace;
  return speeds;
}

}  // namespace

TEST_CASE("Operands read as nvdisasm prints them") {
  const Instruction load = parse_instruction("@!P2 LDG.E.128 R4, desc[UR4][R2.64+-0x10] ;");
  CHECK(load.opcode == Opcode::LDG);
  CHECK((load.guard.index == 2 && load.guard.invert && load.has("128")));
  CHECK((load.operands[1].index == 2 && load.operands[1].value == -16 && load.operands[1].has_suffix("64")));

  const Instruction half = parse_instruction("hfma2 r0, -|R1|.reuse.H0_H0, c[0x3] [0x20].H1_H1, -0.5");
  REQUIRE(half.operands.size() == 4);
  CHECK((half.operands[1].negate && half.operands[1].absolute && half.operands[1].reuse));
  CHECK(
      (half.operands[2].bank == 3 && half.operands[2].value == 0x20 && half.operands[2].has_suffix("H1_H1")));
  CHECK(half.operands[3].real == -0.5);
  CHECK(parse_instruction("DEPBAR.LE SB0, 0x1, {3,1}").operands[2].value == 0b1010);
  CHECK(parse_instruction("RET.REL.NODEC R4 0x0").operands.size() == 2);
}

TEST_CASE("What is not SASS is refused by name") {
  CHECK_THROWS_WITH(parse_instruction("FMADD.X R0, R1"), mentions("unknown instruction 'FMADD.X'"));
  CHECK_THROWS_WITH(parse_instruction("MOV R300, R1"), mentions("R300 does not exist"));
  CHECK_THROWS_WITH(parse_instruction("LDS R0, [R1"), mentions("lacks a ']'"));
  CHECK_THROWS_WITH(parse_instruction("@R0 NOP"), mentions("not a predicate"));
  CHECK_THROWS_WITH(usage_of("HMMA.F32 R0, R1, R2, R0"), mentions("needs a shape"));
}

TEST_CASE("Control codes come from bits 105 to 125") {
  // The upper words of `S2R R0, SR_TID.X` and of a compare that waits for it.
  CHECK(ControlCode::decode(0x000e220000002100) == ControlCode{.stall = 1, .write_counter = 0});
  CHECK(ControlCode::decode(0x001fda0003f06270) == ControlCode{.stall = 13, .yield = true, .wait_mask = 1});
  CHECK(
      rc::check([](std::uint32_t bits) { RC_ASSERT(ControlCode::unpack(bits).pack() == bits % (1 << 21)); }));
}

TEST_CASE("Modifiers decide which registers an instruction touches") {
  CHECK(usage_of("LDG.E.128 R4, [R2.64]").writes == Ids{4, 5, 6, 7});
  CHECK(usage_of("STG.E.64 [R2.64], R8").reads == Ids{2, 3, 8, 9});
  CHECK(usage_of("IMAD.WIDE R2, R0, R1, R4").reads == Ids{0, 1, 4, 5});
  CHECK(usage_of("IADD3 R0, P1, R2, R3, RZ").writes == Ids{0, kFirstPredicate + 1});
  CHECK(usage_of("ISETP.GE.AND P0, PT, R1, UR4, P2").reads == Ids{1, kFirstUniform + 4, kFirstPredicate + 2});
  CHECK(usage_of("F2F.F32.F64 R0, R2").reads == Ids{2, 3});
  CHECK(usage_of("LDSM.16.M88.2 R4, [R0]").writes == Ids{4, 5});
  const Usage matrix = usage_of("HMMA.16816.F32 R0, R8, R12, R16");
  CHECK(matrix.reads == Ids{8, 9, 10, 11, 12, 13, 16, 17, 18, 19});
  CHECK(matrix.matrix.multiplies == 2048);
  CHECK(usage_of("HMMA.SP.16832.F32 R0, R8, R12, R16, R20, 0x0").matrix.multiplies == 2048);
}

TEST_CASE("Derived stalls cover fixed latencies, around loops too") {
  const Code code(
      {"FADD R0, R0, R1", "NOP", "IADD3 R2, R0, R3, RZ", "ISETP.GT.AND P0, PT, R2, RZ, PT", "@P0 EXIT"});
  const auto controls = code.derived();
  CHECK(controls[0].stall + controls[1].stall == 5);
  CHECK(controls[2].stall == 4);
  CHECK(controls[3].stall == 13);
  CHECK(Code({"FADD R0, R0, R1"}).derived({{0, 0}})[0].stall == 4);
}

TEST_CASE("Derived counters cover results and sources, around loops too") {
  const auto controls =
      Code({"FADD R1, R0, R0", "LDG.E R0, [R2.64]", "IADD3 R2, R2, 0x4, RZ"}).derived({{2, 0}});
  CHECK(controls[0].wait_mask == 1 << controls[1].write_counter);
  CHECK(controls[2].wait_mask == 1 << controls[1].read_counter);
}

TEST_CASE("Retiming tells a wait for a result from a wait for the pipe") {
  const Code code({"IADD3 R0, R4, R5, RZ", "IADD3 R1, R4, R5, RZ", "IADD3 R2, R1, R5, RZ", "EXIT"});
  const Stalls compiled{2, 4, 1, 5};
  CHECK(code.retimed(compiled, with(Pipe::Integer, {4, 1})) == Stalls{1, 4, 1, 5});
  CHECK(code.retimed(compiled, with(Pipe::Integer, {9, 2})) == Stalls{2, 9, 1, 5});
  CHECK(code.retimed(compiled, with(Pipe::Integer, {2, 2})) == Stalls{2, 2, 1, 5});

  const Code padded({"HMMA.16816.F32 R0, R8, R12, R0", "NOP", "HMMA.16816.F32 R0, R8, R12, R0"});
  const Stalls faster = padded.retimed({15, 9, 1}, with(Pipe::Tensor, {12, 0}));
  CHECK(faster[0] + faster[1] == 12);
}

TEST_CASE("The speeds that the compiler assumed leave any schedule as it is") {
  CHECK(rc::check([] {
    const std::vector<std::string> forms{"FADD R0, R1, R0",
                                         "IADD3 R1, R0, R1, RZ",
                                         "DADD R2, R0, R2",
                                         "LDS R0, [R1]",
                                         "NOP",
                                         "HMMA.1688.F32 R0, R4, R6, R0",
                                         "BRA 0x0",
                                         "BRA 0x50"};
    const auto lines = *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(forms));
    const auto stalls = *rc::gen::container<Stalls>(lines.size(), rc::gen::inRange(1U, 16U));
    RC_ASSERT(Code(lines).retimed(stalls, assumed_speeds(90)) == stalls);
  }));
}

TEST_CASE("A wgmma tells its shape, types and sources") {
  const Usage dense = usage(parse_instruction("HGMMA.64x128x16.F32.BF16 R24, gdesc[UR4].tnspB, R24, UP0"));
  const GroupProduct product = dense.group_product.value_or(GroupProduct{});
  CHECK(product.input == MatrixInput::Bf16);
  CHECK(product.a_bytes() == 64 * 16 * 2);
  CHECK(product.b_bytes() == 128 * 16 * 2);
  CHECK(!product.commits);
  CHECK(dense.matrix.multiplies == 16 * 128 * 16);
  CHECK(dense.reads == std::vector<RegisterId>{260, 261, 262, 263, kFirstUniformPredicate});

  const GroupProduct sparse =
      group_product(parse_instruction("IGMMA.SP.64x8x64.S8.S8 R24, R28, gdesc[UR4], R24, UP0, R32, gsb0"));
  CHECK((sparse.sparse && sparse.a_in_registers && sparse.commits && sparse.k == 64));
  CHECK(group_product(parse_instruction("HGMMA.64x8x16.F16 RZ, gdesc[URZ], RZ, !UPT, gsb0")).empty);
}

TEST_CASE("An instruction names the unit that it needs") {
  const Instruction load = parse_instruction("UTMALDG.2D [UR8], [UR4], desc[UR6]");
  CHECK(required_feature(load) == Feature::Tma);
  CHECK(usage(load).reads == std::vector<RegisterId>{264, 265, 266, 267, 260, 261, 262, 263});
  CHECK(required_feature(parse_instruction("WARPGROUP.DEPBAR.LE gsb0, 0x1")) == Feature::Wgmma);
  CHECK(required_feature(parse_instruction("UCGABAR_WAIT")) == Feature::Clusters);
  CHECK(!required_feature(parse_instruction("HMMA.16816.F32 R0, R4, R8, R0")));
}
