// Sorts runs of 1,024 keys by a bitonic network in dynamic shared memory: a barrier every few instructions.
// Family: irregular
#include <algorithm>

#include "harness.cuh"

__global__ void bitonic_sort(int* keys) {
  extern __shared__ int run[];
  const int thread = threadIdx.x, half = blockDim.x;
  keys += blockIdx.x * 2 * half;
  run[thread] = keys[thread];
  run[thread + half] = keys[thread + half];
  for (int size = 2; size <= 2 * half; size *= 2) {
    for (int stride = size / 2; stride > 0; stride /= 2) {
      __syncthreads();
      const int low = 2 * thread - (thread & (stride - 1));
      const int a = run[low], b = run[low + stride];
      if ((a > b) == ((low & size) == 0)) {
        run[low] = b;
        run[low + stride] = a;
      }
    }
  }
  __syncthreads();
  keys[thread] = run[thread];
  keys[thread + half] = run[thread + half];
}

int main() {
  const int runs = 384, length = 1024;
  auto keys = Random().integers<int>(runs * length, 0, 1'000'000);
  DeviceArray<int> device_keys(keys);

  bitonic_sort<<<runs, length / 2, length * sizeof(int)>>>(device_keys);
  for (auto run = keys.begin(); run != keys.end(); run += length) std::sort(run, run + length);
  check("bitonic_sort", device_keys, keys);
}
