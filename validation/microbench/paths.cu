// How a warp finds its next path when several are waiting, and how fast a sub-core can regroup lanes.
#include "microbench.cuh"

/// A body that the compiler neither predicates nor merges with its neighbours.
template <int Number>
__device__ void path(float& x) {
#pragma unroll
  for (int i = 0; i < 8 + Number % 2; ++i)
    asm volatile("fma.rn.f32 %0, %0, %0, %1;" : "+f"(x) : "f"(Number + 1.f));
}

template <int Number, int Depth>
__device__ void descend(float& x, int bits) {
  if constexpr (Depth == 0) {
    path<Number>(x);
  } else if (bits >> Depth & 1) {
    descend<2 * Number, Depth - 1>(x, bits);
  } else {
    descend<2 * Number + 1, Depth - 1>(x, bits);
  }
}

/// Nested branches that all meet at the end, so that the sides of the outer ones wait.
template <int Depth, int Warps>
__global__ void tree(int rounds, float* sink) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) descend<0, Depth>(x, 2 * threadIdx.x + round);
  keep(x, sink);
}

/// Most of the lanes leave the loop at each turn, and wait while the rest go on.
template <int Warps>
__global__ void stragglers(int rounds, float* sink) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    int left = (threadIdx.x + round) % 32 + 32;
#pragma unroll 1
    for (; left % 3 == 0; left /= 3) x = fmaf(x, x, 1);
    x *= 3;
  }
  keep(x, sink);
}

/// One lane leaves the loop at each turn.
template <int Warps>
__global__ void one_by_one(int rounds, float* sink) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll 1
    for (int i = (threadIdx.x + round) % 32; i < 32; ++i) x = fmaf(x, x, 1);
    x *= 3;
  }
  keep(x, sink);
}

/// A jump through a table.
template <int Paths, int Warps>
__global__ void cases(int rounds, float* sink) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    asm volatile(R"({
        targets: .branchtargets zero, one, two, three;
        brx.idx %1, targets;
        zero: fma.rn.f32 %0, %0, %0, 1.0; bra end;
        one: mul.f32 %0, %0, 3.0; bra end;
        two: add.f32 %0, %0, 5.0; bra end;
        three: max.f32 %0, %0, 7.0;
        end:
        })"
                 : "+f"(x)
                 : "r"((threadIdx.x % Paths + round) % 4));
  }
  keep(x, sink);
}

template <int Warps>
void run(float* sink) {
  tree<3, Warps><<<1, Warps * 32>>>(96, sink);
  stragglers<Warps><<<1, Warps * 32>>>(192, sink);
  one_by_one<Warps><<<1, Warps * 32>>>(32, sink);
  cases<1, Warps><<<1, Warps * 32>>>(256, sink);
  cases<4, Warps><<<1, Warps * 32>>>(96, sink);
}

int main() {
  const DeviceArray<float> sink(1);
  run<1>(sink);
  run<32>(sink);
  finish();
}
