// The page walks of a program's first launch, and DRAM's latency from idle to saturated.
#include "microbench.cuh"

/// One access after another, each `KiB` further on.
template <int KiB, int Launch>
__global__ void first_touch(const unsigned* data, int steps, float* sink) {
  size_t index = 0;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) index += __ldcg(data + index) + KiB * 256 + 1056;
  keep(index, sink);
}

/// Each lane has a row of its own, as in a GEMM, and the warp waits for the slowest. Short steps come back to
/// the same rows of DRAM.
template <int StepBytes>
__global__ void row_walk(const unsigned* data, int steps, float* sink) {
  unsigned index = threadIdx.x * 540'000;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) index += __ldcg(data + index) + StepBytes / 4;
  keep(index, sink);
}

/// Every warp waits for `Depth` loads at a time, and so for the slowest of them.
template <class T, int Threads, int Depth, bool Copies>
__global__ void dependent_loads(const T* from, T* to, int steps, float* sink) {
  float sum = 0;
#pragma unroll 1
  for (int i = blockIdx.x * Threads * Depth + threadIdx.x; steps-- > 0; i += gridDim.x * Threads * Depth) {
    T values[Depth];
    for (int j = 0; j < Depth; ++j) values[j] = from[i + j * Threads];
    for (int j = 0; j < Depth; ++j) {
      for (int part = 0; part < sizeof(T) / 4; ++part) sum += reinterpret_cast<float*>(&values[j])[part];
      if (Copies) to[i + j * Threads] = values[j];
    }
  }
  keep(sum, sink);
}

template <class T, int Threads, int Depth, bool Copies>
void run(unsigned* data, int steps, float* sink) {
  dependent_loads<T, Threads, Depth, Copies><<<kSms * 2, Threads>>>(
      reinterpret_cast<T*>(data), reinterpret_cast<T*>(data + (16 << 20)), steps, sink);
}

int main() {
  DeviceArray<float> sink(1);
  DeviceArray<unsigned> data(128 << 20);
  first_touch<16384, 1><<<1, 1>>>(data, 31, sink);
  first_touch<16384, 2><<<1, 1>>>(data, 31, sink);
  row_walk<64><<<1, 32>>>(data, 256, sink);
  row_walk<128><<<1, 32>>>(data, 256, sink);
  row_walk<8320><<<1, 32>>>(data, 256, sink);
  run<float, 128, 1, false>(data, 40, sink);
  run<float, 512, 1, false>(data, 40, sink);
  run<float, 1024, 1, false>(data, 30, sink);
  run<float, 32, 8, false>(data, 40, sink);
  run<float4, 1024, 1, false>(data, 10, sink);
  run<float, 512, 1, true>(data, 30, sink);
  run<float, 1024, 1, true>(data, 30, sink);
  finish();
}
