// One element for each thread, as most simple kernels have it: how long short streams take from cold caches.
#include "microbench.cuh"

constexpr int kArrayBytes = 32 << 20;

template <class T>
__device__ T mixed(T a, T b) {
  return a ^ b;
}

template <>
__device__ uint4 mixed(uint4 a, uint4 b) {
  return {a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w};
}

/// Reads `Inputs` arrays of `KiB`, and writes `Outputs` others.
template <class T, int KiB, int Threads, int Inputs, int Outputs>
__global__ void elements(const T* __restrict__ in, T* __restrict__ out, float* sink) {
  const int i = blockIdx.x * Threads + threadIdx.x;
  T value{};
  for (int array = 0; array < Inputs; ++array)
    value = mixed(value, in[array * (kArrayBytes / sizeof(T)) + i]);
  for (int array = 0; array < Outputs; ++array) out[array * (kArrayBytes / sizeof(T)) + i] = value;
  if constexpr (Outputs == 0) keep(value, sink);
}

/// Each thread also reads the elements `Pitch` before and after its own, which other SMs read too.
template <int KiB, int Pitch>
__global__ void rows(const unsigned* __restrict__ in, unsigned* __restrict__ out) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = in[i] ^ in[i + Pitch] ^ in[i + 2 * Pitch];
}

template <class T, int KiB, int Threads, int Inputs, int Outputs>
void run(char* data, float* sink) {
  elements<T, KiB, Threads, Inputs, Outputs><<<KiB * 1024 / sizeof(T) / Threads, Threads>>>(
      reinterpret_cast<T*>(data), reinterpret_cast<T*>(data + 4 * kArrayBytes), sink);
}

int main() {
  const DeviceArray<char> data(6 * kArrayBytes);
  const DeviceArray<float> sink(1);
  run<uint4, 8192, 256, 4, 2>(data, sink);
  run<unsigned, 1, 256, 1, 1>(data, sink);
  run<unsigned, 128, 256, 1, 1>(data, sink);
  run<unsigned, 1024, 256, 1, 0>(data, sink);
  run<unsigned, 1024, 256, 1, 1>(data, sink);
  run<unsigned, 1024, 256, 4, 1>(data, sink);
  run<unsigned, 8192, 256, 1, 0>(data, sink);
  run<unsigned, 8192, 256, 0, 1>(data, sink);
  run<unsigned, 8192, 256, 1, 1>(data, sink);
  run<unsigned, 8192, 1024, 1, 1>(data, sink);
  run<unsigned, 8192, 256, 2, 1>(data, sink);
  run<unsigned, 4096, 256, 4, 2>(data, sink);
  run<unsigned char, 2048, 256, 1, 1>(data, sink);
  run<uint4, 4096, 256, 1, 1>(data, sink);
  run<uint4, 16384, 256, 1, 1>(data, sink);
  run<uint4, 16384, 256, 2, 1>(data, sink);
  rows<8192, 2048><<<8192, 256>>>(data.as<unsigned>(), data.as<unsigned>() + kArrayBytes);
  rows<8192, 2049><<<8192, 256>>>(data.as<unsigned>(), data.as<unsigned>() + kArrayBytes);
  finish();
}
