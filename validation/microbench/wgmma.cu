// wgmma: its rate and latency by width, type and source of A, and how it shares shared memory with loads.
#include "../differential/hopper/wgmma_form.cuh"
#include "../kernels/warpgroup.cuh"
#include "microbench.cuh"

constexpr int kBytes = 48 << 10;

/// Zeros draw the least power, so the clock stays where it is.
template <class Product>
__device__ void prepare(unsigned* sums) {
  auto& shared = dynamic_shared<uint4[kBytes / 16]>();
  for (int i = threadIdx.x; i < kBytes / 16; i += blockDim.x) shared[i] = {};
  fence_async();
  __syncthreads();
  const half* start = reinterpret_cast<half*>(shared);
  Product::prepare(describe(start, 8192), describe(start + 64 * kSpan, 8192),
                   reinterpret_cast<uint4*>(sums)[threadIdx.x], 0x44444444, true, sums);
}

/// `Together` products are committed at a time, and `Pending` such groups may be under way.
template <class Product, int Together, int Pending>
__device__ void multiply(int steps, unsigned* sums) {
#pragma unroll 1
  for (int step = 0; step < steps; step += Together) {
    begin_products();
#pragma unroll
    for (int i = 0; i < Together; ++i) Product::start();
    commit_products();
    wait_for_products<Pending>();
  }
  wait_for_products<0>();
  Product::store(sums + threadIdx.x % kWarpgroup);
}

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
  if (__shfl_sync(kFullWarp, threadIdx.x / kWarpgroup, 0) == 0) return multiply<Product, 8, 1>(steps, sums);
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
