// What misses cost inside the L1: the banks that their sectors take as they arrive, and how many can wait.
// Polls or races: contended_sum
#include "microbench.cuh"

__device__ unsigned cached_load(const char* address) {
  unsigned value;
  asm volatile("ld.global.u32 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
}

/// Each lane walks along a row of its own, `Step` bytes at a time, and starts again after `Bytes`. The rows
/// begin in the same bank, so the data banks set the time.
template <int Warps, int Bytes, int Step>
__global__ void rows(const char* data, int rounds, float* sink) {
  unsigned sum = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    const char* own = data + threadIdx.x * 4224 + round * 4 * Step % Bytes;
#pragma unroll
    for (int i = 0; i < 4; ++i) sum += cached_load(own + i * Step);
  }
  keep(sum, sink);
}

/// The same with a store after each load, which makes the next load wait.
template <int Warps, int Bytes>
__global__ void rows_and_stores(const char* data, volatile unsigned* sums, int rounds) {
  unsigned sum = 0;
#pragma unroll 4
  for (int round = 0; round < rounds; ++round) {
    sum += cached_load(data + threadIdx.x * 4224 + round * 4 % Bytes + sum);
    sums[threadIdx.x] = sum;
  }
}

/// Each warp loads from a new sector `Loads` times, and then waits for them all.
template <int Warps, int Loads>
__global__ void waiting_loads(const char* data, int rounds, float* sink) {
  unsigned sum = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    const char* own = data + (round * Warps + threadIdx.x / 32) * 128 + threadIdx.x % 2 + sum;
    unsigned values[Loads];
#pragma unroll
    for (int i = 0; i < Loads; ++i) asm volatile("ld.global.u8 %0, [%1];" : "=r"(values[i]) : "l"(own + i));
#pragma unroll
    for (const unsigned value : values) sum += value;
  }
  keep(sum, sink);
}

/// Every warp adds to the same `Words` floats of shared memory, from `Lanes` lanes. Each is a loop around a
/// swap.
template <int Warps, int Lanes, int Words>
__global__ void contended_sum(int rounds, float* sink) {
  __shared__ float sums[Words];
  if (threadIdx.x < Words) sums[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 1
  for (int round = 0; round < rounds && threadIdx.x % 32 < Lanes; ++round)
    atomicAdd(&sums[scrambled(threadIdx.x + round * 1024) % Words], float(rounds));
  __syncthreads();
  keep(sums[0], sink);
}

template <int Warps, int Bytes, int Step>
void run_rows(const char* data, int rounds, float* sink) {
  rows<Warps, Bytes, Step><<<1, Warps * 32>>>(data, rounds, sink);
}

template <int Warps, int Loads>
void run_waiting_loads(const char* data, float* sink) {
  waiting_loads<Warps, Loads><<<1, Warps * 32>>>(data, 32, sink);
}

template <int Warps, int Lanes, int Words>
void run_contended_sum(int rounds, float* sink) {
  contended_sum<Warps, Lanes, Words><<<1, Warps * 32>>>(rounds, sink);
}

int main() {
  const DeviceArray<char> data(8 << 20);
  const DeviceArray<unsigned> sums(1024);
  const DeviceArray<float> sink(1);
  run_rows<32, 32, 4>(data, 16, sink);
  run_rows<32, 4096, 4>(data, 16, sink);
  run_rows<32, 4096, 16>(data, 16, sink);
  run_rows<8, 4096, 4>(data, 64, sink);
  rows_and_stores<8, 32><<<1, 256>>>(data, sums, 256);
  rows_and_stores<8, 4096><<<1, 256>>>(data, sums, 256);
  run_waiting_loads<32, 4>(data, sink);
  run_waiting_loads<32, 12>(data, sink);
  run_waiting_loads<32, 28>(data, sink);
  run_contended_sum<1, 32, 1>(8, sink);
  run_contended_sum<8, 32, 1>(1, sink);
  run_contended_sum<32, 32, 1>(1, sink);
  run_contended_sum<8, 1, 1>(32, sink);
  run_contended_sum<32, 1, 1>(8, sink);
  run_contended_sum<8, 32, 64>(16, sink);
  run_contended_sum<32, 32, 256>(8, sink);
  finish();
}
