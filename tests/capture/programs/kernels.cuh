// Kernels that reach memory in each of the ways that a capture must follow.
#pragma once

#include <cooperative_groups.h>

struct Link {
  const Link* next;
  const int* values;
};

__constant__ int weights[4] = {1, 1, 1, 1};
__device__ int launches = 100;
__device__ int* hidden_output;

extern "C" __global__ void weigh(const int* in, int* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] * weights[i % 4];
  if (i == 0) ++launches;
}

extern "C" __global__ void follow(const Link* link) {
  int sum = launches;
  for (; link != nullptr; link = link->next) sum += link->values[threadIdx.x];
  hidden_output[threadIdx.x] = sum;
}

extern "C" __global__ void swap_in_cluster(int* values) {
  extern __shared__ int mine[];
  const auto cluster = cooperative_groups::this_cluster();
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  mine[threadIdx.x] = values[i];
  cluster.sync();
  values[i] = cluster.map_shared_rank(mine, cluster.block_rank() ^ 1)[threadIdx.x];
  cluster.sync();
}

extern "C" __global__ void softplus(const int* in, float* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __logf(1 + __expf(in[i] / 256.0f));
}

extern "C" __global__ void reverse_grid(int* values) {
  const auto grid = cooperative_groups::this_grid();
  const int other = values[grid.size() - 1 - grid.thread_rank()];
  grid.sync();
  values[grid.thread_rank()] = other;
}

// No word of its parameters looks like a pointer.
extern "C" __global__ void fill_disguised(unsigned long long complement) {
  reinterpret_cast<int*>(~complement)[threadIdx.x] = 7;
}
