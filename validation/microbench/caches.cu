// L1 and L2: latency, and the rates of reads, writes and atomics for one SM and for all.
#include "microbench.cuh"

enum Path { kThroughL1, kPastL1 };

template <Path Way, class T>
__device__ T load(const T* address) {
  return Way == kThroughL1 ? __ldca(address) : __ldcg(address);
}

/// The memory holds zeros, which the compiler does not know.
template <Path Way, int KiB, int Rounds>
__global__ void chase(const unsigned* data, int steps, float* sink) {
  unsigned index = threadIdx.x;
#pragma unroll 16
  for (int step = 0; step < steps; ++step) index = (index + load<Way>(data + index) + 32) % (KiB * 256);
  keep(index, sink);
}

template <class T, int Stride>
__global__ void l1_rate(const T* data, int steps, float* sink) {
  const T* element = data + threadIdx.x % 32 * Stride;
  float sum = 0;
#pragma unroll 1
  for (int step = 0; step < steps; step += 16) {
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      const T value = __ldca(element + i * (512 / sizeof(T)));
      for (int part = 0; part < sizeof(T) / 4; ++part) sum += reinterpret_cast<const float*>(&value)[part];
    }
    element += __float_as_int(sum);
  }
  keep(sum, sink);
}

/// Each block reads, or writes, its own `KiB` again and again.
template <class T, int Stride, int KiB, int Rounds, int Blocks>
__global__ void l2_read(const T* data, int rounds, float* sink) {
  constexpr int kElements = KiB * 1024 / sizeof(T);
  data += blockIdx.x * kElements + threadIdx.x * Stride;
  float sum = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < kElements; i += 1024 * Stride) {
      const T value = __ldcg(data + i);
      for (int part = 0; part < sizeof(T) / 4; ++part) sum += reinterpret_cast<const float*>(&value)[part];
    }
    data += __float_as_int(sum);
  }
  keep(sum, sink);
}

template <class T, int Stride, int KiB, int Rounds, int Blocks>
__global__ void l2_write(T* data, int rounds, int zero) {
  constexpr int kElements = KiB * 1024 / sizeof(T);
  data += blockIdx.x * kElements + threadIdx.x * Stride;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round, data += zero) {
#pragma unroll
    for (int i = 0; i < kElements; i += 1024 * Stride) __stcg(data + i, T{});
  }
}

/// Every block reads the same lines.
template <int KiB, int Rounds>
__global__ void l2_read_same(const float4* data, int rounds, float* sink) {
  float sum = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll 4
    for (int i = 0; i < KiB * 64; i += 1024) {
      const float4 value = __ldcg(data + i + threadIdx.x);
      sum += value.x + value.y + value.z + value.w;
    }
    data += __float_as_int(sum);
  }
  keep(sum, sink);
}

/// Lanes lie `Stride` words apart, and warps wrap around after `Words`.
template <class T, int Stride, int Words, int Steps>
__global__ void atomic_rate(T* data) {
  T* counter = data + (blockIdx.x * blockDim.x + threadIdx.x) * Stride % Words;
#pragma unroll 4
  for (int step = 0; step < Steps; ++step) atomicAdd(counter, T(0) * threadIdx.x + T(threadIdx.y));
}

__global__ void atomic_latency(unsigned* data, int steps, float* sink) {
  unsigned index = threadIdx.x;
#pragma unroll 16
  for (int step = 0; step < steps; ++step) index = (index + atomicMax(data + index, 0) + 1056) % 32768;
  keep(index, sink);
}

template <bool Stores>
__global__ void fence_latency(unsigned* data, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    if (Stores) data[step * 1056] = 0;
    __threadfence();
  }
}

template <Path Way, int KiB, int Rounds>
void run_chase(void* data, float* sink) {
  chase<Way, KiB, Rounds><<<1, 1>>>(static_cast<unsigned*>(data), KiB * 8 * Rounds, sink);
}

template <class T, int Stride, int KiB, int Rounds, int Blocks>
void run_l2(void* data, float* sink) {
  l2_read<T, Stride, KiB, Rounds, Blocks><<<Blocks, 1024>>>(static_cast<T*>(data), Rounds, sink);
  l2_write<T, Stride, KiB, Rounds, Blocks><<<Blocks, 1024>>>(static_cast<T*>(data), Rounds, 0);
}

int main() {
  DeviceArray<float> sink(1), floats(kSms * 32768);
  void* data = floats.data();
  run_chase<kThroughL1, 1, 512>(data, sink);
  run_chase<kPastL1, 128, 1>(data, sink);
  run_chase<kPastL1, 128, 5>(data, sink);
  run_chase<kThroughL1, 128, 5>(data, sink);
  l1_rate<float, 1><<<1, 1024>>>(floats, 1024, sink);
  l1_rate<float, 0><<<1, 1024>>>(floats, 1024, sink);
  l1_rate<float, 4><<<1, 1024>>>(floats, 1024, sink);
  l1_rate<float, 32><<<1, 1024>>>(floats, 256, sink);
  l1_rate<float, 33><<<1, 1024>>>(floats, 256, sink);
  l1_rate<float2, 1><<<1, 1024>>>(static_cast<float2*>(data), 1024, sink);
  l1_rate<float4, 1><<<1, 1024>>>(static_cast<float4*>(data), 1024, sink);
  run_l2<float, 1, 64, 64, 1>(data, sink);
  run_l2<float4, 1, 128, 32, 1>(data, sink);
  run_l2<float, 32, 512, 16, 1>(data, sink);
  run_l2<float4, 1, 64, 32, kSms>(data, sink);
  run_l2<float, 8, 64, 32, kSms>(data, sink);
  run_l2<float, 32, 128, 16, kSms>(data, sink);
  l2_read_same<512, 4><<<kSms, 1024>>>(static_cast<float4*>(data), 4, sink);
  atomic_rate<float, 0, 1, 4><<<kSms, 128>>>(floats);
  atomic_rate<float, 1, 32, 32><<<kSms, 128>>>(floats);
  atomic_rate<unsigned, 1, 32, 32><<<kSms, 128>>>(static_cast<unsigned*>(data));
  atomic_rate<float, 1, 1 << 20, 64><<<kSms, 1024>>>(floats);
  atomic_rate<float, 33, 1 << 20, 16><<<kSms, 1024>>>(floats);
  atomic_latency<<<1, 1>>>(static_cast<unsigned*>(data), 4096, sink);
  fence_latency<false><<<1, 1>>>(static_cast<unsigned*>(data), 128);
  fence_latency<true><<<1, 1>>>(static_cast<unsigned*>(data), 128);
  finish();
}
