// Sums by a tree in shared memory, bound by its barriers, and by shuffles, bound by DRAM.
// Family: basic
#include "harness.cuh"

constexpr int kThreads = 256;

__global__ void reduce_tree(const int* in, int* block_sums) {
  __shared__ int partial[kThreads];
  const int thread = threadIdx.x;
  const int first = blockIdx.x * 2 * kThreads + thread;
  partial[thread] = in[first] + in[first + kThreads];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (thread < half) partial[thread] += partial[thread + half];
    __syncthreads();
  }
  if (thread == 0) block_sums[blockIdx.x] = partial[0];
}

__global__ void reduce_shuffle(int n, const int* in, int* total) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(kFullWarp, sum, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

int main() {
  const int n = 1 << 23;
  const auto in = Random().integers<int>(n, -100, 200);
  DeviceArray<int> device_in(in);
  const auto sum = [&](int first, int count) {
    int total = 0;
    for (int i = first; i < first + count; ++i) total += in[i];
    return total;
  };

  const int blocks = 7168;
  DeviceArray<int> block_sums(blocks);
  reduce_tree<<<blocks, kThreads>>>(device_in, block_sums);
  check("reduce_tree", block_sums, [&](int block) { return sum(block * 2 * kThreads, 2 * kThreads); });

  DeviceArray<int> total(1);
  reduce_shuffle<<<512, kThreads>>>(n, device_in, total);
  check("reduce_shuffle", total, [&](int) { return sum(0, n); });
}
