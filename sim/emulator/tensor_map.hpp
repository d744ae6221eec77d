// The 128 bytes that describe a tensor to the TMA unit. Kernels change and even build them, so the layout is
// the hardware's; docs/emulator.md gives it.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "sim/emulator/lanes.hpp"

namespace warpsim::emulator {

struct TensorMap {
  static constexpr unsigned kBytes = 128, kAlignment = 64, kMaxRank = 5;
  enum Format : u8 { kU8, kU16, kU32, kS32, kU64, kS64, kF16, kF32, kF32Flushed, kF64, kBf16 };

  u64 address = 0;
  bool is_im2col = false, fills_with_nan = false, rounds_to_tf32 = false;
  u32 rank = 0, format = 0, interleave = 0, swizzle = 0, l2_promotion = 0;
  std::array<u64, kMaxRank> sizes{};        // in elements, the fastest dimension first
  std::array<u64, kMaxRank - 1> strides{};  // in bytes, from the second dimension on
  std::array<u32, kMaxRank> box{};          // of im2col, only the channels
  std::array<u32, kMaxRank> steps{};
  // Of im2col. The corners hold an offset of pixel_bits() for each of W, H and D.
  u32 pixels = 0, lower_corner = 0, upper_corner = 0;

  static TensorMap read(std::span<const std::byte, kBytes> bytes);
  void write(std::span<std::byte, kBytes> bytes) const;

  /// 0 for an unknown format.
  unsigned element_bytes() const;
  /// 16 without a swizzle.
  unsigned swizzle_bytes() const { return 16U << swizzle; }
  unsigned pixel_bits() const { return 16 / (rank - 2); }
};

/// Where a byte of a tile lies in shared memory: each row of 128 bytes permutes its pieces of 16 in groups of
/// `span` bytes. `first_row` is the row at which the pattern starts.
constexpr u32 swizzled(u32 address, u32 span, u32 first_row = 0) {
  return address ^ (((address >> 7) - first_row) << 4 & (span - 1));
}

}  // namespace warpsim::emulator
