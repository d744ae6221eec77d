// Which requests merge or split on their way to L2, and how atomics on one word queue there.
#include <cuda_pipeline.h>

#include "interleaved.cuh"
#include "microbench.cuh"

template <class T, int Parts>
__global__ void interleaved_stores(T* data, int rounds) {
  store_interleaved<Parts>(data, rounds);
}

enum Layout { kAligned, kShifted, kSwapped, kScattered };

/// Asynchronous copies of 16 bytes, from the block's own data or from data that all blocks read.
template <Layout Where, bool Same>
__global__ void copies(const float4* data, int rounds) {
  __shared__ float4 tile[4][512];
  const int t = threadIdx.x;
  const int place = Where == kShifted ? t + 1 : Where == kSwapped ? t ^ 1 : Where == kScattered ? t * 2 : t;
  data += (Same ? 0 : blockIdx.x * rounds * 1024) + t;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round, data += 1024) {
    for (int i = 0; i < 4; ++i) __pipeline_memcpy_async(&tile[i][place], data + i * 256, 16);
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }
}

/// All blocks read the same lines, each starting `Lag` lines after its neighbour.
template <int Lanes, int Lag>
__global__ void lagging_reads(const float* data, int steps, float* sink) {
  float sum = 0;
#pragma unroll 8
  for (int step = 0; step < steps; ++step) {
    sum += __ldcg(data + (step * 8 + threadIdx.x / 32 + blockIdx.x * Lag) % 8192 * 32 + threadIdx.x % Lanes);
  }
  keep(sum, sink);
}

template <class T, bool Returns, int Words>
__global__ void one_word_atomics(T* data, int steps, float* sink) {
  T* counter = data + blockIdx.x % Words + threadIdx.y;
  T sum = 0;
  for (int step = 0; step < steps && threadIdx.x % 32 == 0; ++step) {
    const T old = atomicAdd(counter + threadIdx.x % 32, T(steps));
    if (Returns) sum += old;
  }
  if (Returns) keep(sum, sink);
}

/// Scattered integer atomics on a table of `Lines` lines, as in a histogram.
template <int Lines>
__global__ void table_atomics(unsigned* data) {
  unsigned state = (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761u;
  for (int step = 0; step < 4; ++step) {
    state = (state ^ state >> 15) * 2246822519u;
    atomicAdd(data + (state >> 8) % (Lines * 32), 1);
  }
}

/// Streams over zeros, and then over values that the host has just uploaded.
template <bool Writes>
__global__ void after_upload(float* data, float* sink) {
  float* element = data + blockIdx.x * blockDim.x + threadIdx.x;
  const float sum = element[0] + element[1 << 22];
  if (Writes) *element = sum;
  if (!Writes) keep(sum, sink);
}

template <class T, int Parts>
void run_stores(void* data) {
  interleaved_stores<T, Parts><<<kSms, 512>>>(static_cast<T*>(data), 256 / Parts / sizeof(T));
}

int main() {
  DeviceArray<float> sink(1), floats(2 << 22);
  void* data = floats.data();
  run_stores<float, 2>(data);
  run_stores<float, 4>(data);
  run_stores<float, 8>(data);
  run_stores<float, 16>(data);
  run_stores<float2, 2>(data);
  run_stores<float4, 2>(data);
  run_stores<short, 8>(data);
  const auto* vectors = static_cast<const float4*>(data);
  copies<kAligned, false><<<kSms, 256>>>(vectors, 14);
  copies<kShifted, false><<<kSms, 256>>>(vectors, 14);
  copies<kSwapped, false><<<kSms, 256>>>(vectors, 14);
  copies<kScattered, false><<<kSms, 256>>>(vectors, 14);
  copies<kAligned, true><<<kSms, 256>>>(vectors, 32);
  lagging_reads<32, 0><<<kSms, 256>>>(floats, 512, sink);
  lagging_reads<8, 0><<<kSms, 256>>>(floats, 512, sink);
  lagging_reads<32, 1><<<kSms, 256>>>(floats, 512, sink);
  lagging_reads<32, 8><<<kSms, 256>>>(floats, 512, sink);
  auto* words = static_cast<unsigned*>(data);
  one_word_atomics<unsigned, false, 1><<<kSms, 1024>>>(words, 8, sink);
  one_word_atomics<unsigned, true, 1><<<kSms, 1024>>>(words, 8, sink);
  one_word_atomics<unsigned, false, 32><<<kSms, 1024>>>(words, 8, sink);
  one_word_atomics<float, false, 32><<<kSms, 1024>>>(floats, 8, sink);
  table_atomics<32><<<kSms, 1024>>>(words);
  table_atomics<1024><<<kSms, 1024>>>(words);

  after_upload<false><<<1 << 14, 256>>>(floats, sink);
  after_upload<true><<<1 << 14, 256>>>(floats, sink);
  const std::vector<float> values = Random().reals(2 << 22, -1, 1);
  cuda_check(cudaMemcpy(floats, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice));
  after_upload<false><<<1 << 14, 256>>>(floats, sink);
  cuda_check(cudaMemcpy(floats, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice));
  after_upload<true><<<1 << 14, 256>>>(floats, sink);
  finish();
}
