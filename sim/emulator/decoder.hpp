// Turns an instruction into an Operation. A family takes the modifiers and operands that it understands, and
// whatever it leaves is refused by name.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/emulator/code.hpp"
#include "sim/emulator/operation.hpp"
#include "sim/isa/instruction.hpp"

namespace warpsim::emulator {

/// How a source's -x, |x| and ~x act.
enum class Type : u8 { Bits, Integer, Float, Double, Halves };

class Decoder {
 public:
  using Names = std::initializer_list<std::string_view>;

  Decoder(const isa::Instruction& instruction, const Encoding& encoding, u32 pc, Code& code);

  isa::Opcode opcode() const { return instruction_->opcode; }
  const isa::Instruction& instruction() const { return *instruction_; }
  unsigned architecture() const { return code_->kernel.architecture; }
  const Encoding& encoding() const { return *encoding_; }
  u32 pc() const { return pc_; }
  Operation& op() { return code_->operations[pc_]; }
  Dataflow& dataflow() { return dataflow_; }

  /// Takes a modifier, if the instruction has it.
  bool take(std::string_view modifier);
  /// Takes the instruction's first modifier that is among `names`, and gives its place among them.
  std::optional<unsigned> choose(Names names);
  unsigned require(Names names);
  /// Takes modifiers that change only timing or caching.
  void ignore(Names names);

  /// The next operand, or null.
  const isa::Operand* peek(unsigned ahead = 0) const;
  bool next_is(isa::OperandKind kind) const { return peek() != nullptr && peek()->kind == kind; }
  bool next_is_predicate() const { return peek() != nullptr && peek()->is_predicate(); }
  /// Takes the next operand, for the caller to interpret.
  const isa::Operand& operand();
  const isa::Operand& operand(isa::OperandKind kind);
  /// Takes one of the latest operand's suffixes, and gives its place among `names`.
  std::optional<unsigned> suffix(Names names);

  // Each of these takes the next operand into the next free place of the operation.
  void destination(unsigned words = 1);
  void source(Type type = Type::Bits, unsigned words = 1);
  void sources(unsigned count, Type type = Type::Bits);
  void condition();
  void address(bool wide);
  /// An address that names the first of `count` uniform registers.
  void uniform_list(unsigned count);
  /// An address in a constant bank. Gives the bank.
  u8 constant_address();
  /// Takes up to `most` predicates as results: nvdisasm leaves out the unused ones.
  void predicate_results(unsigned most);
  /// Takes a predicate if one comes next, and otherwise stands `absent` in for it.
  void optional_condition(bool absent);
  /// Fills the next source without taking an operand.
  void implied_source(u64 value);
  /// Takes the remaining operands, for a handler that finds them by itself.
  void take_all_operands();
  /// Takes a branch target, and gives its PC.
  u32 target();

  /// Adds predicates that no operand names to the dataflow: bit i of `chosen` stands for number `first` + i.
  static void note_predicates(std::vector<u16>& list, u8 first, u8 chosen);

  /// Sets the operation's options and gives back `handler`.
  template <class Options>
  Handler with(Handler handler, const Options& options) {
    op().set_options(options);
    return handler;
  }

  /// Throws InputError for a modifier, operand or suffix that was not taken.
  Dataflow finish();

 private:
  [[noreturn]] void refuse_operand() const;
  void check_suffixes() const;
  void note(std::vector<u16>& list, Place place, unsigned first, unsigned words);
  u64 real_immediate(Type type);

  const isa::Instruction* instruction_;
  const Encoding* encoding_;
  u32 pc_;
  Code* code_;
  Dataflow dataflow_;
  std::vector<std::string_view> modifiers_, suffixes_;  // not yet taken
  unsigned operands_ = 0, sources_ = 0, conditions_ = 0, results_ = 0, addresses_ = 0;
};

}  // namespace warpsim::emulator
