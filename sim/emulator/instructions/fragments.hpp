// An 8 x 8 matrix of 16-bit elements in one register: lane 4r + c holds columns 2c and 2c + 1 of row r.
#pragma once

#include "sim/emulator/lanes.hpp"

namespace warpsim::emulator {

inline Lanes transpose(const Lanes& matrix) {
  using Elements = std::array<std::array<u16, 8>, 8>;
  const auto rows = std::bit_cast<Elements>(matrix);
  Elements columns;
  for (unsigned row = 0; row < 8; ++row) {
    for (unsigned column = 0; column < 8; ++column) columns[column][row] = rows[row][column];
  }
  return std::bit_cast<Lanes>(columns);
}

}  // namespace warpsim::emulator
