#include "sim/isa/operand.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "sim/isa/control_code.hpp"
#include "sim/isa/texture.hpp"
#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::isa {
namespace {

struct RegisterFile {
  std::string_view prefix;
  OperandKind kind;
  unsigned count;
  std::string_view constant;  // the name of register number `count`
};

constexpr RegisterFile kRegisterFiles[] = {
    {"R", OperandKind::Register, kRZ, "RZ"},  {"UR", OperandKind::UniformRegister, kURZ, "URZ"},
    {"P", OperandKind::Predicate, kPT, "PT"}, {"UP", OperandKind::UniformPredicate, kPT, "UPT"},
    {"B", OperandKind::Barrier, 16, ""},      {"SB", OperandKind::Counter, kDependenceCounters, ""},
};

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }

void add_suffixes(std::string_view text, Operand& operand) {
  for (const std::string_view suffix : split(text, ".")) {
    if (suffix == "REUSE") {
      operand.reuse = true;
    } else {
      operand.suffixes.emplace_back(suffix);
    }
  }
}

bool read_register(std::string_view text, Operand& operand) {
  const std::string_view name = text.substr(0, text.find('.'));
  for (const RegisterFile& file : kRegisterFiles) {
    if (!name.starts_with(file.prefix)) continue;
    const std::string_view digits = name.substr(file.prefix.size());
    std::int64_t number = file.count;
    if (name != file.constant) {
      if (digits.empty() || !std::ranges::all_of(digits, is_digit)) continue;
      number = parse_integer(digits).value_or(-1);
      if (number < 0 || number >= file.count) {
        throw InputError("{} does not exist; the last is {}{}", name, file.prefix, file.count - 1);
      }
    }
    operand.kind = file.kind;
    operand.index = static_cast<std::uint8_t>(number);
    add_suffixes(text.substr(name.size()), operand);
    return true;
  }
  return false;
}

std::int64_t integer(std::string_view text) {
  if (const auto value = parse_integer(text)) return *value;
  throw InputError("'{}' is not a number", text);
}

void read_sum(std::string_view text, Operand& operand) {
  for (const std::string_view term : split(text, "+")) {
    Operand part;
    if (!read_register(term, part)) {
      if (!parse_integer(term))
        throw InputError("'{}' in an address is neither a register nor a number", term);
      operand.value = static_cast<std::int64_t>(static_cast<std::uint64_t>(operand.value) + integer(term));
    } else if (part.kind == OperandKind::UniformRegister) {
      operand.uniform = part.index;
    } else if (part.kind == OperandKind::Register) {
      if (operand.index != kRZ) throw InputError("an address holds one register, but [{}] has two", text);
      operand.index = part.index;
      operand.suffixes = part.suffixes;
    } else {
      throw InputError("'{}' cannot be part of an address", term);
    }
  }
}

void read_brackets(std::string_view text, Operand& operand) {
  const std::size_t open = text.rfind('[');
  const std::size_t close = text.rfind(']');
  if (close == std::string_view::npos || close < open) throw InputError("'{}' lacks a ']'", text);
  const std::string_view prefix = trim(text.substr(0, open));
  if (prefix.starts_with("C[") && prefix.ends_with(']')) {
    operand.kind = OperandKind::Constant;
    operand.bank = static_cast<std::uint8_t>(integer(prefix.substr(2, prefix.size() - 3)));
  } else if (prefix.empty() || prefix.starts_with("DESC[")) {
    operand.kind = OperandKind::Address;
    if (!prefix.empty()) operand.descriptor = parse_operand(prefix).uniform;
  } else if (prefix == "DESC" || prefix == "GDESC") {
    operand.kind = OperandKind::Descriptor;
  } else {
    throw InputError("operands such as '{}' are not supported", text);
  }
  read_sum(text.substr(open + 1, close - open - 1), operand);
  add_suffixes(text.substr(close + 1), operand);
}

bool read_number(const std::string& text, Operand& operand) {
  if (text.starts_with("0X") || text.starts_with("-0X")) {
    operand.kind = OperandKind::Integer;
    operand.value = integer(text);
    return true;
  }
  if (text.ends_with("QNAN") || text.ends_with("SNAN")) {
    operand.real = std::copysign(std::nan(""), text.starts_with('-') ? -1.0 : 1.0);
  } else {
    char* end = nullptr;
    operand.real = std::strtod(text.c_str(), &end);
    if (end != text.c_str() + text.size()) return false;
  }
  operand.kind = OperandKind::Real;
  operand.value = parse_integer(text).value_or(0);
  return true;
}

void read_counter_set(std::string_view text, Operand& operand) {
  operand.kind = OperandKind::CounterSet;
  for (const std::string_view number : split(text, "{,}")) {
    const std::int64_t counter = integer(number);
    if (counter < 0 || counter >= kDependenceCounters) throw InputError("there is no counter {}", number);
    operand.value |= 1 << counter;
  }
}

}  // namespace

bool Operand::has_suffix(std::string_view suffix) const {
  return std::ranges::find(suffixes, suffix) != suffixes.end();
}

Operand parse_operand(std::string_view text) {
  Operand operand;
  std::string rest = to_upper(trim(text));
  if (rest.empty()) throw InputError("an operand is missing");
  if (read_number(rest, operand)) return operand;

  operand.negate = rest.starts_with('-');
  operand.invert = rest.starts_with('~') || rest.starts_with('!');
  if (operand.negate || operand.invert) rest.erase(0, 1);
  operand.absolute = std::erase(rest, '|') != 0;

  if (rest.starts_with('{')) {
    read_counter_set(rest, operand);
  } else if (rest.find('[') != std::string::npos) {
    read_brackets(rest, operand);
  } else if (!read_register(rest, operand)) {
    const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
    if (rest.empty() || (is_digit(rest[0]) && !is_texture_keyword(rest)) ||
        !std::ranges::all_of(rest, in_name)) {
      throw InputError("cannot read the operand '{}'", trim(text));
    }
    operand.name = rest;
  }
  return operand;
}

}  // namespace warpsim::isa
