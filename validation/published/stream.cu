// One double for each thread, with occupancy set by the block's size and unused shared memory (RRZE's
// gpu-stream). With `l2`, the index wraps around arrays that stay in L2 (gpu-l2-stream).
// Usage: stream init|read|scale|triad|stencil THREADS BLOCKS_PER_SM [l2]
#include <algorithm>

#include "figure.cuh"

enum Kind { kInit, kRead, kScale, kTriad, kStencil };

constexpr int kL2Length = 8192 * 34 + 8161;

template <Kind kKind, int kLength>
__global__ void stream(double* a, const double* __restrict__ b, const double* __restrict__ c,
                       const double* __restrict__ d, long n, bool never) {
  extern __shared__ double spoiler[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if constexpr (kLength != 0) i %= kLength;
  if (never) spoiler[threadIdx.x] = b[threadIdx.x];
  if (kKind == kInit) a[i] = 0.23;
  if (kKind == kRead && b[i] == 123) a[i] = 123;
  if (kKind == kScale) a[i] = 1.2 * b[i];
  if (kKind == kTriad) a[i] = b[i] * d[i] + c[i];
  if (kKind == kStencil) a[i] = 0.5 * b[i] - b[i + 1] + 0.5 * b[i + 2];
  if (never) a[i] = spoiler[i];
}

template <int kLength>
auto kernel_of(int kind) {
  return std::vector<decltype(&stream<kInit, 0>)>{stream<kInit, kLength>, stream<kRead, kLength>,
                                                  stream<kScale, kLength>, stream<kTriad, kLength>,
                                                  stream<kStencil, kLength>}
      .at(kind);
}

int main(int argc, char** argv) {
  require(argc >= 4, "usage: stream KERNEL THREADS BLOCKS_PER_SM [l2]");
  const std::vector<std::string> names{"init", "read", "scale", "triad", "stencil"};
  const int kind = std::find(names.begin(), names.end(), argv[1]) - names.begin();
  const int threads = std::atoi(argv[2]), per_sm = std::atoi(argv[3]),
            arrays = std::vector{1, 1, 2, 4, 2}.at(kind);
  const bool in_l2 = argc > 4;
  const auto kernel = in_l2 ? kernel_of<kL2Length>(kind) : kernel_of<0>(kind);

  cuda_check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, in_l2 ? 20 : 5));
  cuda_check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 << 10));
  int shared_bytes = 1024;
  while (blocks_per_sm(kernel, threads, shared_bytes) > per_sm) shared_bytes += 256;

  const int wave = sm_count() * per_sm, few = wave * std::max(3, divide_up(1 << 19, wave * threads)),
            many = 3 * few;
  const long n = many * threads;
  DeviceArray<double> a(n), b(n + 2), c(n), d(n);
  for (const int blocks : {in_l2 ? few : 1, few, many})
    kernel<<<blocks, threads, shared_bytes>>>(a, b, c, d, n, false);
  print_recipe(in_l2 ? Caches::Warm : Caches::Cold, {0, -1, 1}, 8.0 * arrays * (many - few) * threads);
}
