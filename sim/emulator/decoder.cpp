#include "sim/emulator/decoder.hpp"

#include <algorithm>

#include "sim/emulator/grid.hpp"
#include "sim/isa/usage.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/error.hpp"

namespace warpsim::emulator {
namespace {

using isa::OperandKind;

constexpr u16 kFirstUniformNumber = isa::kFirstUniform, kFirstPredicateNumber = isa::kFirstPredicate;

u8 predicate_index(const isa::Operand& operand) {
  return operand.index + (operand.kind == OperandKind::UniformPredicate ? kFirstUniformPredicate : 0);
}

Place place_of(const isa::Operand& operand) {
  if (operand.kind == OperandKind::Register && operand.index != isa::kRZ) return Place::Register;
  if (operand.kind == OperandKind::UniformRegister && operand.index != isa::kURZ) return Place::Uniform;
  return Place::Nowhere;
}

bool is_register(const isa::Operand& operand) {
  return operand.kind == OperandKind::Register || operand.kind == OperandKind::UniformRegister;
}

std::optional<unsigned> take_first(std::vector<std::string_view>& words, Decoder::Names names) {
  const auto word = std::ranges::find_first_of(words, names);
  if (word == words.end()) return std::nullopt;
  const unsigned place = std::ranges::find(names, *word) - names.begin();
  words.erase(word);
  return place;
}

}  // namespace

Decoder::Decoder(const isa::Instruction& instruction, const Encoding& encoding, u32 pc, Code& code)
    : instruction_(&instruction),
      encoding_(&encoding),
      pc_(pc),
      code_(&code),
      modifiers_(instruction.modifiers.begin(), instruction.modifiers.end()) {
  op().guard = {predicate_index(instruction.guard), instruction.guard.invert};
  if (instruction.is_guarded()) dataflow_.guard = kFirstPredicateNumber + op().guard.index;
}

bool Decoder::take(std::string_view modifier) { return choose({modifier}).has_value(); }

std::optional<unsigned> Decoder::choose(Names names) { return take_first(modifiers_, names); }

unsigned Decoder::require(Names names) {
  if (const auto place = choose(names)) return *place;
  if (!modifiers_.empty()) throw InputError("the modifier .{} is not supported", modifiers_.front());
  throw InputError("a modifier such as .{} is missing", *names.begin());
}

void Decoder::ignore(Names names) {
  while (choose(names)) {
  }
}

const isa::Operand* Decoder::peek(unsigned ahead) const {
  const auto& operands = instruction_->operands;
  return operands_ + ahead < operands.size() ? &operands[operands_ + ahead] : nullptr;
}

const isa::Operand& Decoder::operand() {
  check_suffixes();
  const isa::Operand* next = peek();
  if (next == nullptr) throw InputError("an operand is missing");
  ++operands_;
  suffixes_.assign(next->suffixes.begin(), next->suffixes.end());
  return *next;
}

const isa::Operand& Decoder::operand(OperandKind kind) {
  const isa::Operand& next = operand();
  if (next.kind != kind) refuse_operand();
  return next;
}

std::optional<unsigned> Decoder::suffix(Names names) { return take_first(suffixes_, names); }

void Decoder::refuse_operand() const { throw InputError("operand {} is not supported", operands_); }

void Decoder::check_suffixes() const {
  if (!suffixes_.empty()) throw InputError("the operand suffix .{} is not supported", suffixes_.front());
}

void Decoder::note(std::vector<u16>& list, Place place, unsigned first, unsigned words) {
  if (place == Place::Nowhere) return;
  if (first + words > (place == Place::Register ? isa::kRZ : isa::kURZ)) refuse_operand();
  if (place == Place::Register) code_->registers = std::max(code_->registers, first + words);
  for (unsigned i = 0; i < words; ++i)
    list.push_back((place == Place::Uniform ? kFirstUniformNumber : 0) + first + i);
}

void Decoder::note_predicates(std::vector<u16>& list, u8 first, u8 chosen) {
  for (const unsigned i : SetBits(chosen)) list.push_back(kFirstPredicateNumber + first + i);
}

void Decoder::destination(unsigned words) {
  const isa::Operand& next = operand();
  if (!is_register(next)) refuse_operand();
  op().destination = {place_of(next), next.index};
  note(dataflow_.writes, place_of(next), next.index, words);
}

u64 Decoder::real_immediate(Type type) {
  if (type == Type::Halves && next_is(OperandKind::Real)) operand();  // the text gives each half apart
  return type == Type::Double ? u64{encoding_->immediate} << 32 : encoding_->immediate;
}

void Decoder::source(Type type, unsigned words) {
  if (type == Type::Double) words = 2;
  const isa::Operand& next = operand();
  Source& source = op().sources.at(sources_);
  if (is_register(next)) {
    source.place = place_of(next);
    source.index = next.index;
    note(dataflow_.reads, source.place, next.index, words);
  } else if (next.kind == OperandKind::Integer) {
    source.value = encoding_->relocated.value_or(next.value);
  } else if (next.kind == OperandKind::Real) {
    source.value = real_immediate(type);
  } else if (next.kind == OperandKind::Constant && next.index == isa::kRZ && next.uniform == isa::kURZ &&
             next.bank < kConstantBanks) {
    code_->constant_uses.push_back(
        {pc_, static_cast<u8>(sources_), next.bank, static_cast<u16>(next.value), static_cast<u8>(words)});
  } else {
    refuse_operand();
  }
  ++sources_;

  if (type == Type::Bits || type == Type::Integer) {
    if (next.absolute || (next.negate && type == Type::Bits)) refuse_operand();
    source.flip = spread(next.negate || next.invert);
    source.negated = next.negate;
  } else {
    const u32 signs = type == Type::Halves ? 0x80008000 : 0x80000000;
    source.keep = next.absolute ? ~signs : ~0U;
    source.flip = next.negate ? signs : 0;
  }
}

void Decoder::sources(unsigned count, Type type) {
  for (unsigned i = 0; i < count; ++i) source(type);
}

void Decoder::implied_source(u64 value) { op().sources.at(sources_++).value = value; }

void Decoder::condition() {
  const isa::Operand& next = operand();
  if (!next.is_predicate()) refuse_operand();
  op().conditions.at(conditions_++) = {predicate_index(next), next.invert};
  if (next.index != isa::kPT) dataflow_.reads.push_back(kFirstPredicateNumber + predicate_index(next));
}

void Decoder::optional_condition(bool absent) {
  if (next_is_predicate()) {
    condition();
  } else {
    op().conditions.at(conditions_++) = {isa::kPT, !absent};
  }
}

void Decoder::predicate_results(unsigned most) {
  for (unsigned i = 0; i < most && next_is_predicate(); ++i, ++results_) {
    const isa::Operand& next = operand();
    if (next.index == isa::kPT) continue;
    op().predicate_results.at(results_) = predicate_index(next);
    dataflow_.writes.push_back(kFirstPredicateNumber + predicate_index(next));
  }
}

void Decoder::address(bool wide) {
  const isa::Operand& next = operand();
  if (next.kind != OperandKind::Address && next.kind != OperandKind::Constant) refuse_operand();
  AddressOperand& address = op().addresses.at(addresses_++);
  address = {
      .offset = static_cast<s32>(next.value), .base = next.index, .uniform = next.uniform, .wide = wide};
  address.wide_base = suffix({"64", "U32"}).value_or(0) == 0 && wide;
  if (const auto scale = suffix({"X4", "X8", "X16"})) address.scale_shift = 2 + *scale;
  if (next.index != isa::kRZ) note(dataflow_.reads, Place::Register, next.index, address.wide_base ? 2 : 1);
  if (next.uniform != isa::kURZ) note(dataflow_.reads, Place::Uniform, next.uniform, wide ? 2 : 1);
}

void Decoder::uniform_list(unsigned count) {
  const u8 first = operand(OperandKind::Address).uniform;
  op().addresses.at(addresses_++).uniform = first;
  note(dataflow_.reads, Place::Uniform, first, count);
}

u8 Decoder::constant_address() {
  const isa::Operand* next = peek();
  address(false);
  if (next->kind != OperandKind::Constant || next->bank >= kConstantBanks) refuse_operand();
  return next->bank;
}

void Decoder::take_all_operands() {
  const isa::Usage usage = isa::usage(*instruction_);
  const auto note_all = [&](std::vector<u16>& list, const std::vector<isa::RegisterId>& registers) {
    for (const isa::RegisterId id : registers) {
      if (id < kFirstUniformNumber) note(list, Place::Register, id, 1);
      if (id >= kFirstUniformNumber && id < kFirstPredicateNumber) list.push_back(id);
    }
  };
  note_all(dataflow_.reads, usage.reads);
  note_all(dataflow_.writes, usage.writes);
  operands_ = instruction_->operands.size();
}

u32 Decoder::target() {
  const u64 offset = operand(OperandKind::Integer).value;
  if (offset / isa::kInstructionBytes >= code_->operations.size()) refuse_operand();
  return offset / isa::kInstructionBytes;
}

Dataflow Decoder::finish() {
  if (!modifiers_.empty()) throw InputError("the modifier .{} is not supported", modifiers_.front());
  check_suffixes();
  if (peek() != nullptr) throw InputError("operand {} is not supported", operands_ + 1);
  return std::move(dataflow_);
}

}  // namespace warpsim::emulator
