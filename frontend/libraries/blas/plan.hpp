// Picks the kernel for a product, by its types and shape and by the GPU.
#pragma once

#include "frontend/libraries/blas/problem.hpp"

namespace warpsim::libraries {

/// Each has its source in kernels/.
enum class Family { Gemv, Fma, Mma, Wgmma };

struct Plan {
  Family family;
  int tile_m, tile_n, tile_k;
  int part_m = 0, part_n = 0;  // of a thread in Fma, and of a warp in Mma
  int threads = 0, stages = 0, shared_bytes = 0, splits = 1;
  int sm_count = 0;  // that it may use

  /// In all batches and splits.
  Index tiles(const Product& product) const;
  Tiling tiling(const Product& product) const;
  std::size_t workspace_bytes(const Problem& problem) const;
};

/// The sums of a split lie in columns of this length.
inline Index padded_rows(const Product& product) { return divide_up(product.m, 4) * 4; }

Plan choose_plan(const Problem& problem, const Resources& resources);

}  // namespace warpsim::libraries
