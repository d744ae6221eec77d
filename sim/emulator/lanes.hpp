// A value for each of a warp's lanes, and loops over them that the compiler vectorises.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "sim/isa/instruction.hpp"

namespace warpsim::emulator {

using isa::kAllLanes;
using isa::kWarpSize;
using isa::LaneMask;

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

template <class T>
using LanesOf = std::array<T, kWarpSize>;
using Lanes = LanesOf<u32>;
using WideLanes = LanesOf<u64>;

/// `value(lane)` for every lane.
template <class Function>
constexpr auto each_lane(Function value) {
  LanesOf<decltype(value(0U))> result;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) result[lane] = value(lane);
  return result;
}

inline constexpr Lanes kLaneBits = each_lane([](unsigned lane) { return u32{1} << lane; });

/// A table instead of a shift, which not every vector unit has.
constexpr bool has_lane(LaneMask lanes, unsigned lane) { return (lanes & kLaneBits[lane]) != 0; }
constexpr unsigned first_lane(LaneMask lanes) { return std::countr_zero(lanes); }

/// All ones or all zeros.
constexpr u32 spread(bool condition) { return -static_cast<u32>(condition); }
/// A choice without a branch.
constexpr u32 pick(bool condition, u32 yes, u32 no) {
  return (yes & spread(condition)) | (no & ~spread(condition));
}

template <class Function>
LaneMask lanes_where(Function holds) {
  LaneMask lanes = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) lanes |= kLaneBits[lane] & spread(holds(lane));
  return lanes;
}

template <class T>
LanesOf<T> broadcast(T value) {
  return each_lane([value](unsigned) { return value; });
}

constexpr u64 join_words(u32 low, u32 high) { return u64{high} << 32 | low; }

/// The low `bits` (1 to 32) of a word, extended to all of it.
constexpr u32 extend(u32 value, unsigned bits, bool is_signed) {
  const u32 top = value << (32 - bits);
  return is_signed ? static_cast<u32>(static_cast<s32>(top) >> (32 - bits)) : top >> (32 - bits);
}

}  // namespace warpsim::emulator
