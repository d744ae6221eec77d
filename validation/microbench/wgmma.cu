// wgmma: its rate and latency by width, type and source of A, and how it shares shared memory with loads.
#include "products.cuh"

template <int N, Type D, Type A, int Options, int Groups>
__global__ void rate(int steps, unsigned* sums) {
  prepare<Wgmma<N, D, A, A, Options>>(sums);
  multiply<Wgmma<N, D, A, A, Options>, 8, 1>(steps, sums);
}

template <int N, int Options>
__global__ void latency(int steps, unsigned* sums) {
  prepare<Wgmma<N, f32, f16, f16, Options>>(sums);
  multiply<Wgmma<N, f32, f16, f16, Options>, 1, 0>(steps, sums);
}

/// A second warpgroup loads 2 KiB from shared memory `Loads` times for each product.
template <int Loads>
__global__ void beside_loads(int steps, unsigned* sums) {
  using Product = Wgmma<128, f32, f16, f16, 0>;
  prepare<Product>(sums);
  if (is_first_group()) return multiply<Product, 8, 1>(steps, sums);
#pragma unroll 16
  for (int step = 0; step < steps * Loads; ++step) {
    asm volatile("{ .reg .b32 w<4>; ld.volatile.shared.v4.u32 {w0,w1,w2,w3}, [%0]; }" ::"r"(
        shared_address(&dynamic_shared<uint4>() + threadIdx.x)));
  }
}

template <int N, Type D = f32, Type A = f16, int Options = 0, int Groups = 1>
void run_rate(unsigned* sums) {
  rate<N, D, A, Options, Groups><<<1, Groups * kWarpgroup, kBytes>>>(N < 64 ? 2048 : 1024, sums);
}

template <int... N>
void run_widths(unsigned* sums) {
  (run_rate<N>(sums), ...);
  (run_rate<N, f32, f16, kInRegisters>(sums), ...);
  (latency<N, 0><<<1, kWarpgroup, kBytes>>>(1024, sums), ...);
  (latency<N, kInRegisters><<<1, kWarpgroup, kBytes>>>(1024, sums), ...);
}

int main() {
  DeviceArray<unsigned> sums(128 * kWarpgroup);
  run_widths<8, 16, 32, 64, 96, 128, 192, 256>(sums);
  run_rate<64, f32, f16, 0, 2>(sums);
  run_rate<256, f32, f16, 0, 2>(sums);
  run_rate<256, f32, f16, kTransposeA | kTransposeB>(sums);
  run_rate<256, f16>(sums);
  run_rate<256, f32, bf16>(sums);
  run_rate<256, f32, tf32>(sums);
  run_rate<256, f32, e4m3>(sums);
  run_rate<256, s32, s8>(sums);
  run_rate<256, s32, b1>(sums);
  run_rate<256, f32, f16, kSparse>(sums);
  run_rate<256, f32, f16, kSparse | kInRegisters>(sums);
  run_rate<256, f32, e4m3, kSparse>(sums);
  beside_loads<1><<<1, 2 * kWarpgroup, kBytes>>>(1024, sums);
  beside_loads<4><<<1, 2 * kWarpgroup, kBytes>>>(1024, sums);
  finish();
}
