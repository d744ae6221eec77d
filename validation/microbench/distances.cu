// L2's latency differs by slice and by SM, so a warp waits for its furthest line.
#include "microbench.cuh"

/// Each step reads `Lines` lines, and the steps go round 64 such groups.
template <bool InL1, int Lines>
__global__ void gather_chase(const int* data, int steps, float* sink) {
  const int* own = data + threadIdx.x % Lines * 33;
  int zero = 0;
#pragma unroll 8
  for (int step = 0; step < steps; ++step)
    zero = InL1 ? __ldca(own + zero) : __ldcg(own + step % 64 * 1056 + zero);
  keep(zero, sink);
}

/// Each block goes round the same 64 lines, from a start of its own.
template <int Blocks>
__global__ void own_chase(const int* data, int steps, float* sink) {
  int zero = 0;
#pragma unroll 8
  for (int step = 0; step < steps; ++step) zero = __ldcg(data + (step + blockIdx.x) % 64 * 1056 + zero);
  keep(zero, sink);
}

int main() {
  DeviceArray<float> sink(1);
  DeviceArray<int> data(1 << 17);
  gather_chase<true, 4><<<1, 32>>>(data, 1024, sink);
  gather_chase<true, 32><<<1, 32>>>(data, 1024, sink);
  gather_chase<false, 1><<<1, 32>>>(data, 1024, sink);
  gather_chase<false, 4><<<1, 32>>>(data, 1024, sink);
  gather_chase<false, 32><<<1, 32>>>(data, 1024, sink);
  own_chase<1><<<1, 1>>>(data, 1024, sink);
  own_chase<kSms><<<kSms, 1>>>(data, 1024, sink);
  finish();
}
