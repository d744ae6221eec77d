#pragma once

#include "device.cuh"

__global__ void reverse_through_shared(int* values) {
  __shared__ int fixed[256];
  extern __shared__ int sized[];
  fixed[threadIdx.x] = threadIdx.x;
  sized[threadIdx.x] = 1000;
  __syncthreads();
  values[threadIdx.x] = fixed[blockDim.x - 1 - threadIdx.x] + sized[0];
}

__global__ void __launch_bounds__(128) bounded(int* count) { atomicAdd(count, 1); }

struct Mixed {
  char small;
  double large;
};

__global__ void sum_arguments(char first, Mixed second, short third, int* sum) {
  *sum = first + second.small + static_cast<int>(second.large) + third;
}

inline int blocks_per_sm(int threads, size_t shared_bytes) {
  int blocks = -1;
  ok(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse_through_shared, threads, shared_bytes));
  return blocks;
}

inline void attributes() {
  cudaFuncAttributes kernel{};
  ok(cudaFuncGetAttributes(&kernel, bounded));
  expect(kernel.maxThreadsPerBlock == 128 && kernel.sharedSizeBytes == 0);
  ok(cudaFuncGetAttributes(&kernel, reverse_through_shared));
  expect(kernel.maxThreadsPerBlock == 1024 && kernel.numRegs > 0 &&
         kernel.ptxVersion == __CUDA_ARCH_LIST__ / 10);
  expect(kernel.sharedSizeBytes == 1024 && kernel.maxDynamicSharedSizeBytes == 47 << 10);
  fails(cudaFuncGetAttributes(&kernel, static_cast<const void*>(&kernel)), cudaErrorInvalidResourceHandle);

  const int shared_per_sm = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  expect(blocks_per_sm(256, 0) == attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 256);
  expect(blocks_per_sm(32, 0) == attribute(cudaDevAttrMaxBlocksPerMultiprocessor));
  expect(blocks_per_sm(32, 30 << 10) == shared_per_sm / (32 << 10));
  expect(blocks_per_sm(32, 62 << 10) == 0);
  expect(blocks_per_sm(2048, 0) == 0);
  int grid = 0, block = 0;
  ok(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
  expect(block == 128 && grid % attribute(cudaDevAttrMultiProcessorCount) == 0);

  const int most = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - 1024;
  const auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
  fails(cudaFuncSetAttribute(reverse_through_shared, limit, most + 1), cudaErrorInvalidValue);
  ok(cudaFuncSetAttribute(reverse_through_shared, limit, most));
  expect(blocks_per_sm(32, 62 << 10) == shared_per_sm / (64 << 10));
  size_t available = 0;
  ok(cudaOccupancyAvailableDynamicSMemPerBlock(&available, append, 8, 32));
  expect(available == shared_per_sm / 8U);
  int* values = zeros(256);
  reverse_through_shared<<<1, 256, most>>>(values);
  expect(read(values) == 1255);
}

inline void bad_launches() {
  int* count = zeros();
  append<<<0, 1>>>(count, 1);
  fails(cudaGetLastError(), cudaErrorInvalidValue);
  append<<<1, 1025>>>(count, 1);
  fails(cudaGetLastError(), cudaErrorInvalidValue);
  append<<<dim3(1, 65536), 1>>>(count, 1);
  fails(cudaGetLastError(), cudaErrorInvalidValue);
  append<<<1, 1, 49 << 10>>>(count, 1);
  fails(cudaGetLastError(), cudaErrorInvalidValue);
  bounded<<<1, 256>>>(count);
  fails(cudaGetLastError(), cudaErrorInvalidValue);
  void* arguments[] = {&count};
  fails(cudaLaunchCooperativeKernel(bounded, 100000, 128, arguments), cudaErrorCooperativeLaunchTooLarge);
  fails(cudaGetLastError(), cudaErrorCooperativeLaunchTooLarge);
  expect(read(count) == 0);
}

inline void launch_forms() {
  int* result = zeros();
  void* arguments[] = {&result};
  ok(cudaLaunchKernel(bounded, dim3(2, 3), 5, arguments));
  ok(cudaLaunchCooperativeKernel(bounded, 4, 25, arguments));
  expect(read(result) == 130);

  cudaLaunchAttribute options[2] = {{cudaLaunchAttributePriority}, {cudaLaunchAttributeCooperative}};
  options[0].val.priority = -1;
  options[1].val.cooperative = 1;
  const cudaLaunchConfig_t config{1, 1, 0, new_stream(), options, 2};
  ok(cudaLaunchKernelEx(&config, sum_arguments, 1, Mixed{20, 300.0}, 4000, result));
  expect(read(result) == 4321);
}
