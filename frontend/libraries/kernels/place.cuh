// Which part of a Product a tile is.
#pragma once

#include "numbers.cuh"

/// Returns the quotient, and leaves the remainder.
__device__ inline unsigned divide(unsigned& number, const Divisor& divisor) {
  const unsigned quotient = divisor.value == 1 ? number : __umul64hi(number, divisor.reciprocal);
  number -= quotient * divisor.value;
  return quotient;
}

struct Place {
  int top, left, matrix, batch;
  int first_step, steps;  // along k

  __device__ Place(const Product& product, unsigned tile, int rows, int columns, int step = 1) {
    const Tiling& tiling = product.tiling;
    unsigned split = matrix = divide(tile, tiling.in_matrix);
    batch = divide(split, tiling.splits);
    const unsigned band = divide(tile, tiling.in_band);
    unsigned column = tile;
    const unsigned row = divide(column, tiling.last_band_width);
    top = (band < tiling.whole_bands ? tile / Tiling::kBand : row) * rows;
    left = (band * Tiling::kBand + (band < tiling.whole_bands ? tile % Tiling::kBand : column)) * columns;
    first_step = split * tiling.steps_in_split;
    steps = min(tiling.steps_in_split, (product.k + step - 1U) / step - first_step);
  }
};
