#include "sim/isa/spelling.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "sim/isa/texture.hpp"
#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::isa {
namespace {

constexpr std::string_view kSizes = "U8 S8 U16 S16 32 64 128";
constexpr std::string_view kRoundings = "RN RZ RM RP";
constexpr std::string_view kComparisons = "F LT EQ LE GT NE GE T NUM NAN LTU EQU LEU GTU NEU GEU AND OR XOR";
constexpr std::string_view kTypes =
    "F64 F32 TF32 F16 BF16 F16_V2 BF16_V2 E5M2 E4M3 U2 S2 U4 S4 U8 S8 U16 S16 U32 S32 U64 S64";
constexpr std::string_view kOrderings = "CONSTANT WEAK STRONG MMIO PRIVATE CTA SM VC GPU SYS";
constexpr std::string_view kCaching = "E U EF EN EL LU EU NA LTC64B LTC128B LTC256B";
constexpr std::string_view kAtomics =
    "ADD MIN MAX INC DEC AND OR XOR EXCH CAS CAST SPIN SAFEADD POPC ARRIVE FTZ RN 32 64 128 U32 S32 U64 S64 "
    "F32 F32X2 F32X4 F64 F16 F16X2 F16X4 F16X8 BF16 BF16X2 BF16X4 BF16X8";

struct Vocabulary {
  std::string_view opcodes;
  std::array<std::string_view, 4> modifiers;
};

// As nvdisasm prints them for sm_80 to sm_90. Related opcodes share a row, and one without a row takes any.
constexpr Vocabulary kVocabularies[] = {
    {"FADD FMUL FFMA FSWZADD DADD DMUL DFMA", {kRoundings, "FTZ FMZ SAT NDV D8 D4 D2 M2 M4 M8"}},
    {"FMNMX FSEL FSET FSETP FCHK DSETP", {kComparisons, "FTZ BF XORSIGN MIN MAX DIVIDE"}},
    {"MUFU", {"COS SIN EX2 LG2 RCP RSQ RCP64H RSQ64H SQRT TANH F16 BF16 F16_V2 BF16_V2 F32 PACKED"}},
    {"HADD2 HMUL2 HFMA2 HMNMX2 HSET2 HSETP2",
     {kComparisons, "F32 F16_V2 BF16_V2 FTZ FMZ SAT RELU MMA OOB BF H_AND XORSIGN"}},
    {"IMAD UIMAD IADD3 UIADD3 VIADD LEA ULEA", {"X MOV SHL IADD U32 S32 WIDE LO HI SX32 32 64 16X2"}},
    {"IDP IABS IMNMX VIMNMX VIMNMX3 VIADDMNMX VABSDIFF VABSDIFF4",
     {"4A 2A LO HI U8 S8 U16 S16 U32 S32 S16X2 U16X2 RELU ACC"}},
    {"ISETP UISETP", {kComparisons, "U32 S32 EX"}},
    {"LOP3 ULOP3 PLOP3 UPLOP3", {"LUT PAND POR"}},
    {"SHF USHF SGXT USGXT BMSK UBMSK", {"L R W C HI U32 S32 U64 S64"}},
    {"PRMT UPRMT", {"IDX F4E B4E RC8 ECL ECR RC16"}},
    {"FLO UFLO", {"U32 S32 SH"}},
    {"F2F F2I I2F FRND I2I I2IP I2FP F2FP F2IP",
     {kTypes, kRoundings, "ROUND TRUNC FLOOR CEIL RELU SAT SATRELU SATFINITE NTZ FTZ 24 28",
      "PACK_AB PACK_AB_MERGE_C PACK_B MERGE_C UNPACK_B UNPACK_B_MERGE_C"}},
    {"MOV UMOV CS2R RPCMOV BMOV", {"32 64 CLEAR PQUAD"}},
    {"P2R R2P UP2UR UR2UP", {"B0 B1 B2 B3"}},
    {"VOTE VOTEU MATCH", {"ALL ANY EQ U32 U64"}},
    {"REDUX R2UR", {"AND OR XOR SUM MIN MAX U32 S32"}},
    {"SHFL", {"IDX UP DOWN BFLY"}},
    {"HMMA IMMA QMMA BMMA DMMA HGMMA IGMMA QGMMA BGMMA", {kTypes, "SP SAT AND XOR POPC ROW COL"}},
    {"WARPGROUP", {"ARRIVE DEPBAR WAIT LE"}},
    {"LDC ULDC", {kSizes, "IA IL IS ISL"}},
    {"LD LDG LDL ST STG STL", {kSizes, kOrderings, kCaching}},
    {"LDGSTS", {kSizes, kOrderings, kCaching, "BYPASS ACCESS ZFILL"}},
    {"LDS STS", {kSizes, "U"}},
    {"LDSM STSM MOVM", {"16 M88 MT88 M816 M832 U4TO8 S4TO8 U2TO4 S2TO4 1 2 4"}},
    {"ATOM ATOMG ATOMS RED REDG STAS REDAS", {kAtomics, kOrderings, kCaching}},
    {"ARRIVES SYNCS",
     {"LDGSTSBAR TRANSCNT ARVCNT 64 TRANS64 ARRIVE PHASECHK EXCH TRYWAIT ONCE LD WATCH TCNT FLUSH",
      "A1TR A1T0 ART0 A0T1 A0TR A0TX RED OPTOUT TMASK CCTL IV IVALL WB WBALL"}},
    {"TEX TLD TLD4 TXD TXQ", {"B SCR LZ LL AOFFI CL F16 RN NDV NODEP T P R G A"}},
    {"SULD SUST SURED",
     {kSizes, kAtomics, kOrderings, "D P BA 1D 2D 3D 1D_ARRAY 2D_ARRAY IGN TRAP SD32 SD64"}},
    {"QSPC", {"E G S L D"}},
    {"CCTL UTMACCTL", {"E D U C I PF PF1 PF2 WB IV IVALL IVALLP RS RSLB WBALL WBALLP PML2 DML2 RML2"}},
    {"MEMBAR FENCE", {kOrderings, "SC ALL ASYNC VIEW G S"}},
    {"UBLKCP UBLKRED UBLKPF UTMALDG UTMASTG UTMAREDG UTMAPF",
     {kAtomics, kOrderings, "G S L2 1D 2D 3D 4D 5D IM2COL MULTICAST"}},
    {"BRA BRX BRXU JMP CALL RET EXIT",
     {"U DIV CONV ANY ALL REL ABS INC DEC NOINC NODEC KEEPREFCOUNT PREEMPTED NO_ATEXIT"}},
    {"WARPSYNC ELECT", {"ALL COLLECTIVE EXCLUSIVE IGNOREKILL"}},
    {"NANOSLEEP", {"WARP RAND SYNCS CLEAR"}},
    {"BPT", {"TRAP INT PAUSE DRAIN"}},
    {"BAR B2R", {"SYNC SYNCALL ARV RED SCAN POPC AND OR DEFER_BLOCKING RESULT WARP"}},
    {"USETMAXREG USETSHMSZ", {"TRY_ALLOC DEALLOC CTAPOOL FLUSH"}},
    {"DEPBAR", {"LE ALL"}},
    {"SEL USEL POPC UPOPC BREV UBREV S2R S2UR LDGDEPBAR BSSY BSYNC BREAK YIELD ERRBAR NOP", {}},
};

constexpr std::string_view kSuffixes =
    "64 U32 X4 X8 X16 H0 H1 H0_H0 H0_H1 H1_H0 H1_H1 H0_NH1 F32 B0 B1 B2 B3 ROW COL SIGN NEGA NEGB TNSPA "
    "TNSPB";

bool lists(std::string_view words, std::string_view word) {
  return std::ranges::count(split(words, " "), word) != 0;
}

bool is_keyword(const std::string& name) {
  // Special registers, all predicates as one, wgmma's group, and the convergence unit's state.
  static const std::regex kPattern(
      R"(SR_\w+(\.[XYZ])?|SRZ|SR\d+|U?PR(\.B[0-3])?|GSB0|(RPC|ATEXIT_PC|TRAP_RETURN_PC)(\.LO|\.HI)?|)"
      R"(MACTIVE|MEXITED|MKILL|MATEXIT|MCOLLECTIVE|OPT_STACK|API_CALL_DEPTH|TRAP_RETURN_MASK|)"
      R"(THREAD_STATE_ENUM\.\d|[PNZ]{8})");
  return is_texture_keyword(name) || (name.size() < 40 && std::regex_match(name, kPattern));
}

// Its numbers are checked where they are read.
bool is_matrix_shape(const Instruction& instruction, const std::string& modifier) {
  return info(instruction.opcode).pipe == Pipe::Tensor && modifier.size() >= 3 &&
         modifier.find_first_not_of("0123456789X") == std::string::npos;
}

void check_places(const Instruction& instruction) {
  using enum OperandKind;
  const OpcodeInfo& row = info(instruction.opcode);
  const auto& operands = instruction.operands;
  if (row.pipe == Pipe::Texture) {
    texture_operands(instruction);
    return;
  }
  if (instruction.has("IVALL") || instruction.has("WBALL") || instruction.has("FLUSH")) return;
  const auto is_memory = [](const Operand& one) { return one.kind == Address || one.kind == Constant; };
  if (row.access != AccessKind::None && std::ranges::none_of(operands, is_memory))
    throw InputError("{} needs an address in brackets", row.name);
  if (row.results != Results::Register && row.results != Results::TwoPredicates) return;
  if (operands.empty()) throw InputError("{} needs operands", row.name);
  const Operand& result = operands.front();
  const bool is_value = result.kind == Integer || result.kind == Real || is_memory(result);
  if (row.results == Results::TwoPredicates) {
    if (operands.size() < 2 || !result.is_predicate() || !operands[1].is_predicate())
      throw InputError("{} starts with the two predicates that it writes, such as P0, PT", row.name);
  } else if (is_value && instruction.opcode != Opcode::SYNCS) {
    throw InputError("{} starts with the register that it writes", row.name);
  }
}

}  // namespace

void check_operands(const Instruction& instruction) {
  for (const Operand& operand : instruction.operands) {
    if (operand.kind == OperandKind::Name && !is_keyword(operand.name)) {
      throw InputError("'{:.40}' is not a register, a number or a special register such as SR_TID.X",
                       operand.name);
    }
    for (const std::string& suffix : operand.suffixes) {
      if (!lists(kSuffixes, suffix)) throw InputError("an operand cannot end in .{:.40}", suffix);
    }
  }
  check_places(instruction);
}

void check_modifiers(const Instruction& instruction) {
  const std::string_view opcode = info(instruction.opcode).name;
  const auto* row =
      std::ranges::find_if(kVocabularies, [&](const Vocabulary& one) { return lists(one.opcodes, opcode); });
  if (row == std::end(kVocabularies)) return;
  std::vector<std::string> known;
  for (const std::string_view group : row->modifiers) {
    for (const std::string_view word : split(group, " ")) known.emplace_back(word);
  }
  unsigned sizes = 0;
  for (const std::string& modifier : instruction.modifiers) {
    if (std::ranges::count(known, modifier) == 0 && !is_matrix_shape(instruction, modifier))
      throw InputError("{} has no modifier .{:.40}{}", opcode, modifier, suggestion(modifier, known));
    if (lists(kSizes, modifier)) ++sizes;
  }
  if (sizes > 1 && info(instruction.opcode).access != AccessKind::None)
    throw InputError("{} has more than one size", opcode);
}

}  // namespace warpsim::isa
