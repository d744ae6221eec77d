// A warpgroup that multiplies zeros, over and over.
#pragma once

#include "../differential/hopper/wgmma_form.cuh"
#include "../kernels/warpgroup.cuh"
#include "microbench.cuh"

constexpr int kBytes = 48 << 10;

/// Zeros draw the least power, so the clock stays where it is.
template <class Product>
__device__ void prepare(unsigned* sums) {
  auto& shared = dynamic_shared<uint4[kBytes / 16]>();
  for (int i = threadIdx.x; i < kBytes / 16; i += blockDim.x) shared[i] = {};
  fence_async();
  __syncthreads();
  const half* start = reinterpret_cast<half*>(shared);
  Product::prepare(describe(start, 8192), describe(start + 64 * kSpan, 8192),
                   reinterpret_cast<uint4*>(sums)[threadIdx.x], 0x44444444, true, sums);
}

/// `Together` products are committed at a time, and `Pending` such groups may be under way.
template <class Product, int Together, int Pending>
__device__ void multiply(int steps, unsigned* sums) {
#pragma unroll 1
  for (int step = 0; step < steps; step += Together) {
    begin_products();
#pragma unroll
    for (int i = 0; i < Together; ++i) Product::start();
    commit_products();
    wait_for_products<Pending>();
  }
  wait_for_products<0>();
  Product::store(sums + threadIdx.x % kWarpgroup);
}

__device__ inline bool is_first_group() { return __shfl_sync(kFullWarp, threadIdx.x / kWarpgroup, 0) == 0; }
