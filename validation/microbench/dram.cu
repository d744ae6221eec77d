// DRAM: latency, and the rates of streams and of scattered sectors.
#include "microbench.cuh"

template <int StrideBytes>
__global__ void cold_chase(const unsigned* data, int steps, float* sink) {
  unsigned index = threadIdx.x;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) index += __ldcg(data + index) + StrideBytes / 4;
  keep(index, sink);
}

enum Work { kRead, kWrite, kCopy, kUpdate };

/// Each thread of a full GPU moves `Depth` vectors at a time, so the depth sets the load on DRAM.
template <Work What, int MiB, int Threads, int Depth>
__global__ void stream(float4* from, float4* to, float* sink) {
  float sum = 0;
#pragma unroll 1
  for (int i = blockIdx.x * Threads * Depth + threadIdx.x; i < MiB << 16; i += gridDim.x * Threads * Depth) {
    float4 values[Depth] = {};
    for (int j = 0; j < Depth && What != kWrite; ++j) values[j] = from[i + j * Threads];
    for (int j = 0; j < Depth; ++j) {
      sum += values[j].x + values[j].y + values[j].z + values[j].w;
      values[j].x *= 2;
      if (What != kRead) (What == kUpdate ? from : to)[i + j * Threads] = values[j];
    }
  }
  keep(sum, sink);
}

/// Touches `Bytes` at each of a million scattered places in 256 MiB.
template <Work What, int Bytes>
__global__ void scatter(float* data, float* sink) {
  constexpr unsigned kLanes = Bytes / 4;
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
#pragma unroll
  for (unsigned i = 0; i < 4; ++i) {
    unsigned place = (thread / kLanes * 4 + i) * 2654435761u;
    place = (place ^ place >> 15) * 2246822519u >> 11;
    float* element = data + place * 32 + thread % kLanes;
    if (What == kRead) sum += *element;
    if (What == kWrite) *element = 0;
  }
  keep(sum, sink);
}

template <Work What, int MiB, int Threads, int Depth>
void run_stream(float4* data, float* sink) {
  stream<What, MiB, Threads, Depth><<<kSms * 2, Threads>>>(data, data + (128 << 16), sink);
}

template <Work What, int Bytes>
void run_scatter(float4* data, float* sink) {
  scatter<What, Bytes><<<512 * (Bytes / 4), 256>>>(reinterpret_cast<float*>(data), sink);
}

int main() {
  DeviceArray<float> sink(1);
  DeviceArray<float4> data(256 << 16);
  cold_chase<4224><<<1, 1>>>(reinterpret_cast<unsigned*>(data.data()), 512, sink);
  cold_chase<(1 << 19) - 3968><<<1, 1>>>(reinterpret_cast<unsigned*>(data.data()), 512, sink);
  run_stream<kRead, 16, 1024, 2>(data, sink);
  run_stream<kRead, 128, 1024, 2>(data, sink);
  run_stream<kRead, 64, 512, 1>(data, sink);
  run_stream<kRead, 32, 128, 1>(data, sink);
  run_stream<kWrite, 16, 1024, 2>(data, sink);
  run_stream<kWrite, 32, 1024, 2>(data, sink);
  run_stream<kWrite, 128, 1024, 2>(data, sink);
  run_stream<kCopy, 16, 1024, 2>(data, sink);
  run_stream<kCopy, 96, 1024, 2>(data, sink);
  run_stream<kUpdate, 96, 1024, 2>(data, sink);
  run_scatter<kRead, 4>(data, sink);
  run_scatter<kRead, 128>(data, sink);
  run_scatter<kWrite, 4>(data, sink);
  run_scatter<kWrite, 32>(data, sink);
  finish();
}
