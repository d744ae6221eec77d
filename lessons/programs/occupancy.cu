// The same work with different block sizes, shared memory and registers.
#include "../../validation/kernels/harness.cuh"

constexpr int kWarps = 132 * 64;  // all that an H100 holds
constexpr int kLinks = 4096, kSpacing = 32;

/// Each warp follows a linked list in L2, so it does little but wait.
__global__ void follow(int steps, const int* next, int* ends) {
  const int warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int link = warp % kLinks * kSpacing;
#pragma unroll 8
  for (int step = 0; step < steps; ++step) link = __ldcg(next + link);
  if (threadIdx.x % 32 == 0) ends[warp] = link;
}

constexpr int kValues = 32;

/// Keeps many values alive at once.
__host__ __device__ unsigned stir(unsigned seed, int rounds) {
  unsigned values[kValues], sum = 0;
  for (int i = 0; i < kValues; ++i) values[i] = seed + i;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < kValues; ++i) values[i] = values[i] * 3 + values[(i + 1) % kValues];
  }
  for (const unsigned value : values) sum ^= value;
  return sum;
}

/// The compiler must leave registers for `kBlocks` blocks in an SM.
template <int kBlocks>
__global__ void __launch_bounds__(256, kBlocks) many_values(int rounds, unsigned* sums) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  sums[thread] = stir(thread, rounds);
}

int main() {
  const int steps = 16, rounds = 2;
  std::vector<int> next(kLinks * kSpacing);
  for (int link = 0; link < kLinks; ++link) next[link * kSpacing] = (link + 1) % kLinks * kSpacing;
  DeviceArray<int> device_next(next);
  cuda_check(cudaFuncSetAttribute(follow, cudaFuncAttributeMaxDynamicSharedMemorySize, 100 << 10));
  for (const auto [threads, shared_kib] : {std::pair{256, 0}, {32, 0}, {256, 100}}) {
    DeviceArray<int> ends(kWarps);
    follow<<<kWarps * 32 / threads, threads, shared_kib << 10>>>(steps, device_next, ends);
    check("follow", ends, [&](int warp) { return (warp + steps) % kLinks * kSpacing; });
  }

  for (const auto kernel : {many_values<1>, many_values<8>}) {
    DeviceArray<unsigned> sums(kWarps * 32);
    kernel<<<kWarps / 8, 256>>>(rounds, sums);
    check("many_values", sums, [&](unsigned thread) { return stir(thread, rounds); });
  }
}
