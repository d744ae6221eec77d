#pragma once

/// Each thread writes its own `Parts` neighbouring values, one instruction for each.
template <int Parts, class T>
__device__ __forceinline__ void store_interleaved(T* data, int rounds) {
  data += (blockIdx.x * rounds * blockDim.x + threadIdx.x) * Parts;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round, data += blockDim.x * Parts) {
#pragma unroll
    for (int part = 0; part < Parts; ++part) {
      data[part] = T{};
      asm volatile("" ::: "memory");
    }
  }
}
