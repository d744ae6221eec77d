// Shared memory: latency, rates by width and by the pattern of lanes, and atomics.
#include "microbench.cuh"

constexpr int kBytes = 16384;

__device__ unsigned cleared_shared_memory() {
  __shared__ __align__(128) int memory[kBytes / 4];
  for (int i = threadIdx.x; i < kBytes / 4; i += blockDim.x) memory[i] = 0;
  __syncthreads();
  return __cvta_generic_to_shared(memory);
}

template <int Width>
__device__ unsigned load(unsigned address) {
  unsigned x, y = 0, z = 0, w = 0;
  if (Width == 4) asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(x) : "r"(address));
  if (Width == 8) asm volatile("ld.volatile.shared.v2.u32 {%0,%1}, [%2];" : "=r"(x), "=r"(y) : "r"(address));
  if (Width == 16) {
    asm volatile("ld.volatile.shared.v4.u32 {%0,%1,%2,%3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "r"(address));
  }
  return x | w | (Width == 8 ? y : 0);
}

/// Groups of `Same` neighbouring lanes share an address; the groups lie `Stride` bytes apart and wrap after
/// `Wrap`.
template <int Stride, int Same, int Wrap>
__device__ unsigned lane_offset() {
  return threadIdx.x % 32 / Same % Wrap * Stride;
}

template <int Width, int Stride>
__global__ void load_latency(int steps, float* sink) {
  unsigned address = cleared_shared_memory() + lane_offset<Stride, 1, 32>();
#pragma unroll 32
  for (int step = 0; step < steps; ++step) address ^= load<Width>(address);
  keep(address, sink);
}

template <int Width, int Stride, int Same, int Wrap, int Warps>
__global__ void load_rate(int steps, float* sink) {
  const unsigned address = cleared_shared_memory() + lane_offset<Stride, Same, Wrap>();
  unsigned seen = 0;
#pragma unroll 32
  for (int step = 0; step < steps; ++step) seen |= load<Width>(address + step % 8 * 1024);
  keep(seen, sink);
}

template <int Width, int Stride>
__global__ void store_rate(int steps) {
  const unsigned address = cleared_shared_memory() + lane_offset<Stride, 1, 32>();
#pragma unroll 32
  for (int step = 0; step < steps; ++step) {
    if (Width == 4) asm volatile("st.volatile.shared.u32 [%0], %0;" ::"r"(address));
    if (Width == 8) asm volatile("st.volatile.shared.v2.u32 [%0], {%0,%0};" ::"r"(address));
    if (Width == 16) asm volatile("st.volatile.shared.v4.u32 [%0], {%0,%0,%0,%0};" ::"r"(address));
  }
}

template <int Warps>
__global__ void load_matrix(int steps, float* sink) {
  unsigned address = cleared_shared_memory() + lane_offset<16, 1, 32>();
#pragma unroll 32
  for (int step = 0; step < steps; ++step) {
    unsigned x, y, z, w;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "r"(address));
    address ^= x | w;
  }
  keep(address, sink);
}

template <bool Increment, int Stride, int Same, int Warps>
__global__ void atomic_rate(int steps, float* sink) {
  char* memory = static_cast<char*>(__cvta_shared_to_generic(cleared_shared_memory()));
  int* counter = reinterpret_cast<int*>(memory + lane_offset<Stride, Same, 32>());
#pragma unroll 32
  for (int step = 0; step < steps; ++step) atomicAdd(counter, Increment ? 1 : steps);
  keep(*counter, sink);
}

template <int Width, int Stride, int Same, int Wrap, int Warps = 32>
void run_load_rate(float* sink) {
  load_rate<Width, Stride, Same, Wrap, Warps><<<1, Warps * 32>>>(32768 / Warps, sink);
}

int main() {
  DeviceArray<float> sink(1);
  load_latency<4, 4><<<1, 32>>>(2048, sink);
  load_latency<4, 16><<<1, 32>>>(2048, sink);
  load_latency<4, 128><<<1, 32>>>(2048, sink);
  load_latency<8, 8><<<1, 32>>>(2048, sink);
  load_latency<16, 16><<<1, 32>>>(2048, sink);
  run_load_rate<4, 4, 1, 32>(sink);
  run_load_rate<4, 4, 1, 32, 1>(sink);
  run_load_rate<4, 16, 1, 32>(sink);
  run_load_rate<8, 8, 1, 32>(sink);
  run_load_rate<8, 8, 32, 32>(sink);
  run_load_rate<8, 8, 2, 32>(sink);
  run_load_rate<8, 8, 1, 16>(sink);
  run_load_rate<16, 16, 1, 32>(sink);
  run_load_rate<16, 16, 1, 32, 1>(sink);
  run_load_rate<16, 16, 32, 32>(sink);
  run_load_rate<16, 16, 16, 32>(sink);
  run_load_rate<16, 16, 2, 32>(sink);
  run_load_rate<16, 16, 1, 2>(sink);
  run_load_rate<16, 16, 1, 4>(sink);
  run_load_rate<16, 16, 1, 8>(sink);
  store_rate<4, 4><<<1, 1024>>>(1024);
  store_rate<4, 16><<<1, 1024>>>(1024);
  store_rate<8, 8><<<1, 1024>>>(1024);
  store_rate<16, 16><<<1, 1024>>>(1024);
  load_matrix<1><<<1, 32>>>(2048, sink);
  load_matrix<32><<<1, 1024>>>(1024, sink);
  atomic_rate<false, 4, 1, 32><<<1, 1024>>>(1024, sink);
  atomic_rate<false, 16, 1, 32><<<1, 1024>>>(1024, sink);
  atomic_rate<false, 4, 4, 32><<<1, 1024>>>(1024, sink);
  atomic_rate<true, 4, 1, 32><<<1, 1024>>>(1024, sink);
  atomic_rate<true, 16, 1, 32><<<1, 1024>>>(1024, sink);
  atomic_rate<true, 4, 4, 32><<<1, 1024>>>(1024, sink);
  finish();
}
