// What an atomic or a reduction makes of the value in memory.
#pragma once

#include <array>
#include <cstddef>

#include "sim/emulator/decoder.hpp"

namespace warpsim::emulator {

enum class Update : u8 { Add, Minimum, Maximum, Increment, Decrement, And, Or, Xor, Exchange, Swap, TrySwap };
enum class Kind : u8 { Unsigned, Signed, Float, Double, Half, Bf16 };

struct Atomic {
  using Words = std::array<u32, 4>;  // zero beyond `bytes`

  Update update = Update::Add;
  Kind kind = Kind::Unsigned;
  u8 bytes = 4;
  bool flushes = false;

  static Atomic decode(Decoder& in);
  Words apply(const Words& old, const Words& operand, const Words& replacement = {}) const;
  /// Updates each element of a range.
  void reduce(std::byte* target, const std::byte* operands, u32 size) const;
};

}  // namespace warpsim::emulator
