// What a chain of dependent accesses loses to other warps' traffic: misses behind fills, and fences.
#include "microbench.cuh"

__device__ unsigned cached_load(const char* address) {
  unsigned value;
  asm volatile("ld.global.u32 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
}

/// The first warp follows a chain of misses. The others each load four new lines `Loads` times over, with
/// every line in the same banks, so that their fills keep the data banks busy and leave the tags idle.
template <int Steps, int Loads>
__global__ void beside_fills(const char* data, int rounds, float* sink) {
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  unsigned sum = 0;
  if (warp == 0) {
#pragma unroll 1
    for (int step = 0; step < Steps; ++step) sum += cached_load(data + (8 << 20) + step * 4224 + sum);
    return keep(sum, sink);
  }
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    const char* own = data + (round * 32 + warp) * 512 + lane % 4 * 128 + sum;
#pragma unroll
    for (int i = 0; i < Loads; ++i) sum += cached_load(own + i % 8 * 4 + i / 8 * 32);
  }
  keep(sum, sink);
}

/// Each lane gathers `T`s at random from `KiB` that all SMs share, and waits for `Depth` at a time.
template <class T, int KiB, int Threads, int Depth>
__global__ void gathers(const T* data, int rounds, float* sink) {
  unsigned state = scrambled(blockIdx.x * Threads + threadIdx.x), sum = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    T values[Depth];
    for (T& value : values) {
      state = state * 1664525 + 1013904223;
      value = data[(state >> 8) % (KiB * 1024 / sizeof(T))];
    }
    for (const T& value : values) {
      for (int i = 0; i < sizeof(T) / 4; ++i) sum += reinterpret_cast<const unsigned*>(&value)[i];
    }
    state += sum;
  }
  keep(sum, sink);
}

enum Traffic { kNone, kLoads, kStores };

/// The first thread of each block stores and fences, while the other warps load or store.
template <Traffic What, int Blocks>
__global__ void fences(unsigned* data, int steps, float* sink) {
  unsigned* own = data + blockIdx.x * 16384;
  unsigned sum = 0;
#pragma unroll 1
  for (int step = 0; threadIdx.x == 0 && step < steps; ++step) {
    own[step % 32] = step;
    __threadfence();
  }
#pragma unroll 4
  for (int step = 0; What != kNone && threadIdx.x >= 32 && step < 4 * steps; ++step) {
    unsigned* word = own + step % 64 * 256 + threadIdx.x;
    if (What == kLoads) sum += __ldcg(word);
    if (What == kStores) __stcg(word, 0);
  }
  keep(sum, sink);
}

template <class T, int KiB, int Threads, int Depth>
void run_gathers(const DeviceArray<char>& data, int blocks, int rounds, float* sink) {
  gathers<T, KiB, Threads, Depth><<<blocks, Threads>>>(data.as<T>(), rounds, sink);
}

int main() {
  const DeviceArray<char> data(16 << 20);
  const DeviceArray<float> sink(1);
  beside_fills<32, 0><<<1, 32>>>(data, 0, sink);
  beside_fills<0, 32><<<1, 1024>>>(data, 8, sink);
  beside_fills<32, 32><<<1, 1024>>>(data, 8, sink);
  beside_fills<0, 8><<<1, 1024>>>(data, 24, sink);
  beside_fills<32, 8><<<1, 1024>>>(data, 24, sink);
  run_gathers<unsigned, 16, 32, 1>(data, 16, 256, sink);
  run_gathers<uint4, 16, 32, 1>(data, 16, 256, sink);
  run_gathers<unsigned, 16, 1024, 4>(data, 16, 32, sink);
  run_gathers<uint2, 16, 1024, 4>(data, 16, 32, sink);
  run_gathers<uint4, 16, 1024, 4>(data, 16, 16, sink);
  run_gathers<unsigned, 1024, 32, 1>(data, kSms, 64, sink);
  run_gathers<uint4, 1024, 512, 1>(data, kSms, 16, sink);
  fences<kNone, 1><<<1, 256>>>(data.as<unsigned>(), 32, sink);
  fences<kNone, kSms><<<kSms, 256>>>(data.as<unsigned>(), 32, sink);
  fences<kLoads, kSms><<<kSms, 256>>>(data.as<unsigned>(), 32, sink);
  fences<kStores, kSms><<<kSms, 256>>>(data.as<unsigned>(), 32, sink);
  finish();
}
