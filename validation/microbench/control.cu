// Branches, barriers, special registers, and the instruction and constant caches.
#include "microbench.cuh"

template <int Warps>
__global__ void loop(int rounds, float* sink) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) x = fmaf(x, x, 1);
  keep(x, sink);
}

/// Inner loops of one or two turns, which the compiler cannot turn into predicates.
template <bool Diverges, int Warps>
__global__ void nested_loop(int rounds, float* sink) {
  float x = threadIdx.x;
  const int lane = Diverges ? threadIdx.x : threadIdx.x / 32;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    if ((lane ^ round) & 1) {
#pragma unroll 1
      for (int i = 0; i < rounds >> 9; ++i) x = fmaf(x, x, 1);
    } else {
#pragma unroll 1
      for (int i = 0; i < rounds >> 8; ++i) x = fmaf(x, 3, x);
    }
  }
  keep(x, sink);
}

template <int Warps, int Blocks>
__global__ void barriers(int rounds, float* sink) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 32; ++i) {
      asm volatile("fma.rn.f32 %0, %0, %0, %0;" : "+f"(x));
      __syncthreads();
    }
  }
  keep(x, sink);
}

/// One round is all cold misses; many show which cache holds the loop.
template <int KiB, int Rounds, int Warps, int Blocks>
__global__ void long_code(int rounds, float* sink) {
  float x[4] = {float(threadIdx.x), threadIdx.x + 1.f, threadIdx.x + 2.f, threadIdx.x + 3.f};
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < KiB * 64; ++i) x[i % 4] = fmaf(x[i % 4], x[i % 4], 1);
  }
  keep(x[0] + x[1] + x[2] + x[3], sink);
}

__constant__ int zeros[16384];

template <int Bytes, int Addresses>
__global__ void constant_chase(int steps, float* sink) {
  int index = threadIdx.x % Addresses;
#pragma unroll 16
  for (int step = 0; step < steps; ++step) index = (index + zeros[index] + 16) % (Bytes / 4u);
  keep(index + steps * 16, sink);
}

template <int KiB, int Rounds, int Warps, int Blocks>
void run_long_code(float* sink) {
  long_code<KiB, Rounds, Warps, Blocks><<<Blocks, Warps * 32>>>(Rounds, sink);
}

int main() {
  DeviceArray<float> sink(16384);
  loop<1><<<1, 32>>>(2000, sink);
  loop<32><<<1, 1024>>>(2000, sink);
  nested_loop<false, 1><<<1, 32>>>(512, sink);
  nested_loop<true, 1><<<1, 32>>>(512, sink);
  nested_loop<true, 32><<<1, 1024>>>(512, sink);
  barriers<1, 1><<<1, 32>>>(50, sink);
  barriers<4, 1><<<1, 128>>>(50, sink);
  barriers<8, 1><<<1, 256>>>(50, sink);
  barriers<32, 1><<<1, 1024>>>(50, sink);
  barriers<8, kSms * 8><<<kSms * 8, 256>>>(8, sink);
  run_long_code<8, 1, 1, 1>(sink);
  run_long_code<64, 1, 1, 1>(sink);
  run_long_code<64, 1, 4, kSms>(sink);
  run_long_code<8, 100, 4, 1>(sink);
  run_long_code<24, 40, 4, 1>(sink);
  run_long_code<64, 20, 4, 1>(sink);
  run_long_code<64, 20, 1, 1>(sink);
  constant_chase<1024, 1><<<1, 32>>>(2048, sink);
  constant_chase<1024, 8><<<1, 32>>>(2048, sink);
  constant_chase<8192, 1><<<1, 32>>>(2048, sink);
  constant_chase<65536, 1><<<1, 32>>>(1024, sink);
  finish();
}
