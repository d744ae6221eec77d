// What divergence costs, by the number of paths and by how they part.
#include "microbench.cuh"

/// A body that the compiler neither predicates nor merges with its neighbours.
template <int Number>
__device__ void path(float& x) {
#pragma unroll
  for (int i = 0; i < 8 + Number % 2; ++i)
    asm volatile("fma.rn.f32 %0, %0, %0, %1;" : "+f"(x) : "f"(Number + 1.f));
}

template <int Number, int Last>
__device__ void choose(float& x, int lane) {
  if (lane * (Number + 1) == Number * (Number + 1)) {
    path<Number>(x);
  } else if constexpr (Number < Last) {
    choose<Number + 1, Last>(x, lane);
  }
}

template <int Paths, int Warps>
__global__ void chain_of_ifs(int rounds, float* sink) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) choose<0, 7>(x, (threadIdx.x % Paths + round) % 8);
  keep(x, sink);
}

template <int Paths, int Warps>
__global__ void loop_exits(int rounds, float* sink) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll 1
    for (int i = (threadIdx.x + round) % Paths; i < 8; ++i) x = fmaf(x, x, 1);
    x *= 3;
  }
  keep(x, sink);
}

template <int Number>
__device__ __noinline__ float callee(float x) {
  path<Number>(x);
  return x;
}

template <int Paths, int Warps>
__global__ void indirect_calls(int rounds, float* sink) {
  using Callee = float (*)(float);
  __shared__ Callee table[4];
  table[0] = callee<0>, table[1] = callee<1>, table[2] = callee<2>, table[3] = callee<3>;
  __syncthreads();
  float x = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) x = table[(threadIdx.x % Paths + round) % 4](x);
  keep(x, sink);
}

template <int... Paths>
void run(float* sink) {
  (chain_of_ifs<Paths, 1><<<1, 32>>>(256, sink), ...);
  (loop_exits<Paths, 1><<<1, 32>>>(256, sink), ...);
}

int main() {
  DeviceArray<float> sink(1);
  run<1, 2, 4, 8>(sink);
  chain_of_ifs<8, 16><<<1, 512>>>(256, sink);
  loop_exits<8, 16><<<1, 512>>>(256, sink);
  indirect_calls<1, 1><<<1, 32>>>(256, sink);
  indirect_calls<4, 1><<<1, 32>>>(256, sink);
  finish();
}
