// The published kernels ran for seconds. These programs launch the same kernels briefly, mostly once short
// and once longer, so that the difference is the steady state, with no start or drain in it.
#pragma once

#include <initializer_list>
#include <string>

#include "../kernels/harness.cuh"

enum class Caches { Cold, Warm };

/// Tells `warpsim validate` that `work` takes the sum of the launches' cycles, each times its weight.
inline void print_recipe(Caches caches, std::initializer_list<double> weights, double work) {
  cuda_check(cudaDeviceSynchronize());
  cuda_check(cudaGetLastError());
  std::printf(R"({"warm": %s, "work": %.17g, "weights": )", caches == Caches::Warm ? "true" : "false", work);
  char before = '[';
  for (const double weight : weights) {
    std::printf("%c%.17g", before, weight);
    before = ',';
  }
  std::puts("]}");
}

template <class Kernel>
int blocks_per_sm(Kernel kernel, int threads, int shared_bytes = 0) {
  int blocks = 0;
  cuda_check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes));
  return blocks;
}

/// The side of the published matrices, and so the pitch of ours.
constexpr int kSide = 4096;

/// One wave of a product's blocks is launched over `short_k` terms and over `long_k`, both without storing,
/// since early blocks' stores would hide behind late blocks' sums. A third launch, over `short_k`, stores.
struct ProductWeights {
  double waves, per_difference;

  ProductWeights(int blocks, int per_sm, int short_k, int long_k)
      : waves(double(divide_up(blocks, sm_count())) / per_sm),
        per_difference(waves * (kSide - short_k) / (long_k - short_k)) {}
};
