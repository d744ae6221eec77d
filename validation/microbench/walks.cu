// Whether stores wait for a page walk. Only a program's first launch meets walks, so the second is the
// control.
#include "microbench.cuh"

/// Each store goes to a new region of the TLB, and the fence waits for it.
template <int Launch>
__global__ void fenced_stores(unsigned* data, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    data[step * size_t{(8 << 20) + 1056}] = step;
    __threadfence();
  }
}

int main() {
  const DeviceArray<unsigned> data(size_t{256} << 20);
  fenced_stores<1><<<1, 1>>>(data, 31);
  fenced_stores<2><<<1, 1>>>(data, 31);
  finish();
}
