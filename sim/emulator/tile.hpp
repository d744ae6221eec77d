// Which bytes of a tensor one TMA instruction moves.
#pragma once

#include <vector>

#include "sim/emulator/tensor_map.hpp"
#include "sim/trace/step.hpp"

namespace warpsim::emulator {

using Coordinates = std::array<s32, TensorMap::kMaxRank>;

struct Tile {
  static constexpr u64 kOutside = ~u64{0};

  /// `offsets` are those of im2col, packed like the map's corners.
  Tile(const TensorMap& map, const Coordinates& start, u32 offsets);
  /// Known before a tile is made, so that an absurd one can be refused.
  static u64 bytes_of(const TensorMap& map);

  /// The parts inside the tensor, as a trace holds them.
  std::vector<trace::Box> boxes() const;

  u32 row_bytes = 0;
  u32 before = 0, inside = 0;  // a row's bytes that come before the tensor, and those in it
  std::vector<u64> rows;       // the address of each one's part in the tensor, or kOutside
};

}  // namespace warpsim::emulator
