// Sums in managed memory, with a function from another file if that is linked in. Prints the sum.
#include <cstdio>
#include <cstdlib>

#ifdef SEPARATE
__device__ int scaled(int value);
#else
#include "scaled.cu"
#endif

__managed__ int total = 1000;

__global__ void accumulate(const int* values) { atomicAdd(&total, scaled(values[threadIdx.x])); }

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 4;
  int* values = nullptr;
  cudaMallocManaged(&values, count * sizeof(int));
  for (int index = 0; index < count; ++index) values[index] = index + 1;
  cudaMemPrefetchAsync(values, count * sizeof(int), {cudaMemLocationTypeDevice, 0}, 0);
  accumulate<<<1, count>>>(values);
  cudaDeviceSynchronize();

  cudaFuncAttributes kernel{};
  cudaFuncGetAttributes(&kernel, accumulate);
  std::printf("sum %d from compute_%d on sm_%d\n", total, kernel.ptxVersion, kernel.binaryVersion);
  return cudaGetLastError();
}
