// How stores queue for an SM's port, and what they hold up meanwhile.
#include "interleaved.cuh"
#include "microbench.cuh"

enum Flood { kScattered, kWhole, kReductions };

/// The first warp follows a chain through shared memory while the others write.
template <Flood What, int Steps>
__global__ void beside_flood(unsigned* data, int writes, float* sink) {
  __shared__ volatile int zeros[32];
  if (threadIdx.x < 32) {
    int index = threadIdx.x;
    zeros[index] = 0;
#pragma unroll 4
    for (int step = 0; step < Steps; ++step) index += zeros[index];
    return keep(index, sink);
  }
#pragma unroll 4
  for (int i = 0; i < writes; ++i) {
    unsigned* word = data + (What == kWhole ? threadIdx.x + i % 16 * 1024 : threadIdx.x * 32 + i % 4 * 32768);
    if (What == kReductions) atomicAdd(word, threadIdx.y);
    if (What != kReductions) __stcg(word, 0);
  }
}

/// The fewer the warps, the more of the stores are combined.
template <class T, int Parts, int Threads, int Blocks>
__global__ void parts(T* data, int rounds) {
  store_interleaved<Parts>(data, rounds);
}

template <Flood What>
void run_flood(unsigned* data, int writes, float* sink) {
  beside_flood<What, 0><<<1, 512>>>(data, writes, sink);
  beside_flood<What, 2000><<<1, 512>>>(data, writes, sink);
}

template <class T, int Parts, int Threads, int Blocks>
void run_parts(void* data, int kib_each) {
  parts<T, Parts, Threads, Blocks>
      <<<Blocks, Threads>>>(static_cast<T*>(data), kib_each * 1024 / Threads / Parts / sizeof(T));
}

int main() {
  DeviceArray<float> sink(1);
  DeviceArray<unsigned> data(5 << 20);
  run_flood<kScattered>(data, 64, sink);
  run_flood<kWhole>(data, 1024, sink);
  run_flood<kReductions>(data, 64, sink);
  run_parts<float, 8, 32, 1>(data, 128);
  run_parts<float, 8, 512, 1>(data, 128);
  run_parts<float4, 4, 512, 1>(data, 128);
  run_parts<float, 4, 1024, kSms>(data, 64);
  run_parts<float, 8, 256, kSms * 10>(data, 8);
  run_parts<float4, 4, 256, kSms * 8>(data, 16);
  finish();
}
