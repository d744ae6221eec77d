// Lanes at random addresses: in L1's tag banks, on a few slices of L2, and on all of them.
#include "microbench.cuh"

template <int Lines>
__global__ void l1_gather(const float* data, int steps, float* sink) {
  const float* element = data + scrambled(threadIdx.x) % (Lines * 32);
  float sum = 0;
#pragma unroll 1
  for (int step = 0; step < steps; step += 16) {
#pragma unroll
    for (int i = 0; i < 16; ++i) sum += __ldca(element + i * 128);
    element += __float_as_int(sum);
  }
  keep(sum, sink);
}

/// Groups of `Lanes` read neighbouring words.
template <int KiB, int Lanes, int Blocks>
__global__ void gather(const float* data, int steps, float* sink) {
  unsigned state = scrambled((blockIdx.x * blockDim.x + threadIdx.x) / Lanes);
  float sum = 0;
#pragma unroll 8
  for (int step = 0; step < steps; ++step) {
    state = state * 1664525 + 1013904223;
    sum += __ldcg(data + (state >> 8) % (KiB * 256 / Lanes) * Lanes + threadIdx.x % Lanes);
  }
  keep(sum, sink);
}

template <class T, int Lines, bool Returns>
__global__ void table(T* data, float* sink) {
  unsigned state = blockIdx.x * blockDim.x + threadIdx.x;
  for (int step = 0; step < 4; ++step) {
    state = scrambled(state);
    const T old = atomicAdd(data + (state >> 4) % (Lines * 32), T(threadIdx.y));
    if (Returns) state += old;
  }
  if (Returns) keep(state, sink);
}

template <int KiB, int Lanes, int Blocks>
void run_gather(const float* data, int steps, float* sink) {
  gather<KiB, Lanes, Blocks><<<Blocks, 1024>>>(data, steps, sink);
}

int main() {
  DeviceArray<float> sink(1), floats(4 << 20);
  l1_gather<16><<<1, 1024>>>(floats, 256, sink);
  l1_gather<64><<<1, 1024>>>(floats, 128, sink);
  l1_gather<256><<<1, 1024>>>(floats, 128, sink);
  run_gather<1, 1, kSms>(floats, 8, sink);
  run_gather<8, 1, kSms>(floats, 8, sink);
  run_gather<128, 1, kSms>(floats, 8, sink);
  run_gather<512, 1, kSms / 2>(floats, 16, sink);
  run_gather<4096, 1, kSms>(floats, 16, sink);
  run_gather<4096, 8, kSms>(floats, 64, sink);
  run_gather<4096, 32, kSms>(floats, 128, sink);
  run_gather<16384, 1, kSms>(floats, 16, sink);
  auto* words = floats.as<unsigned>();
  table<unsigned, 16, false><<<kSms, 512>>>(words, sink);
  table<unsigned, 64, false><<<kSms, 512>>>(words, sink);
  table<unsigned, 64, true><<<kSms, 512>>>(words, sink);
  table<unsigned, 4096, true><<<kSms * 2, 1024>>>(words, sink);
  table<float, 4096, false><<<kSms * 2, 1024>>>(floats, sink);
  finish();
}
