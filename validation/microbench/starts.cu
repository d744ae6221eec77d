// What the first instructions of a warp cost, in grids of many short warps: indices, parameters, and accesses
// to shared memory beside them.
#include "microbench.cuh"

constexpr int kBlocks = kSms * 40;

template <int Dimensions>
__global__ void thread_indices(float* sink) {
  keep(threadIdx.x + (Dimensions > 1 ? threadIdx.y + threadIdx.z : 0), sink);
}

template <int Dimensions>
__global__ void block_indices(float* sink) {
  keep(threadIdx.x + blockIdx.x + (Dimensions > 1 ? blockIdx.y + blockIdx.z : 0), sink);
}

struct Pointers {
  float* each[8];
};

/// The compiler loads each pointer with an LDC of 64 bits.
template <int Count>
__global__ void parameters(Pointers pointers, float* sink) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  size_t mixed = 0;
#pragma unroll
  for (int which = 0; which < Count; ++which) mixed ^= reinterpret_cast<size_t>(pointers.each[which] + i);
  keep(mixed, sink);
}

/// Blocks of 256 threads that store, meet, and load `Loads` neighbours, or shuffle as often.
template <int Loads, bool Shuffles>
__global__ void neighbours(float* sink) {
  __shared__ volatile int values[256 + Loads];
  int sum = values[threadIdx.x] = blockIdx.x;
  __syncthreads();
#pragma unroll
  for (int i = 1; i <= Loads; ++i)
    sum += Shuffles ? __shfl_xor_sync(kFullWarp, sum, i) : values[threadIdx.x + i];
  keep(sum - 0x7654321, sink);
}

int main() {
  const DeviceArray<float> sink(1);
  thread_indices<1><<<kBlocks, 1024>>>(sink);
  thread_indices<3><<<kBlocks, 1024>>>(sink);
  block_indices<3><<<kBlocks, 1024>>>(sink);
  parameters<8><<<kBlocks, 1024>>>({}, sink);
  parameters<4><<<kBlocks * 2, 256>>>({}, sink);
  neighbours<16, false><<<kBlocks * 2, 256>>>(sink);
  neighbours<16, true><<<kBlocks * 2, 256>>>(sink);
  finish();
}
