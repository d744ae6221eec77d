// Launches from the device: what each call costs its thread, how soon a child starts, and how many start.
#include <cstring>

#include "microbench.cuh"

enum Into { kNull, kNamed, kForget, kTail };

template <Into Where, class Launch>
__device__ void into(Launch launch) {
  cudaStream_t stream = Where == kForget ? cudaStreamFireAndForget
                        : Where == kTail ? cudaStreamTailLaunch
                                         : nullptr;
  if (Where == kNamed) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  launch(stream);
  if (Where == kNamed) cudaStreamDestroy(stream);
}

__device__ void rest(int cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

__global__ void resting(int cycles) {
  if (cycles != 0) rest(cycles);
}

/// Each thread launches `Count` children that each last `Cycles`.
template <Into Where, int Blocks, int Threads, int Count, int Cycles>
__global__ void fan(int count) {
#pragma unroll 1
  for (int child = 0; child < count; ++child)
    into<Where>([](cudaStream_t stream) { resting<<<1, 32, 0, stream>>>(Cycles); });
}

template <Into Where, int Depth>
__global__ void nest(int left) {
  if (left != 0) into<Where>([=](cudaStream_t stream) { nest<Where, Depth><<<1, 1, 0, stream>>>(left - 1); });
}

/// The parent is still running when its child ends.
template <Into Where, int Count>
__global__ void outlast() {
#pragma unroll 1
  for (int child = 0; child < Count; ++child)
    into<Where>([](cudaStream_t stream) { resting<<<1, 32, 0, stream>>>(20000); });
  rest(200000);
}

enum Call { kLastError, kStream, kEvent, kAllocate, kFill };

template <Call What, int Blocks, int Threads, int Count>
__global__ void calls(float* sink) {
#pragma unroll 1
  for (int call = 0; call < Count; ++call) {
    cudaEvent_t event = nullptr;
    void* memory = nullptr;
    if (What == kLastError) keep(int{cudaGetLastError()}, sink);
    if (What == kStream) into<kNamed>([](cudaStream_t) {});
    if (What == kEvent) {
      cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
      cudaEventRecord(event);
      cudaEventDestroy(event);
    }
    if (What == kAllocate) cudaMalloc(&memory, 64);
    if (What == kFill) cudaMemsetAsync(sink, 0, 1024);
  }
}

__global__ void allocate(void** pieces, int count, int bytes) {
  for (int piece = 0; piece < count; ++piece)
    cudaMalloc(pieces + (blockIdx.x * blockDim.x + threadIdx.x) * count + piece, bytes);
}

template <int Blocks, int Threads, int Count>
__global__ void release(void** pieces) {
#pragma unroll 1
  for (int piece = 0; piece < Count; ++piece)
    cudaFree(pieces[(blockIdx.x * Threads + threadIdx.x) * Count + piece]);
}

template <int Blocks, int Threads, int Count>
void run_release(void** pieces) {
  allocate<<<Blocks, Threads>>>(pieces, Count, 64);
  release<Blocks, Threads, Count><<<Blocks, Threads>>>(pieces);
}

/// With an argument, the program times each launch itself, on warm caches.
bool prints_times = false;

template <class Launch>
void run(const char* name, Launch launch) {
  launch();
  if (!prints_times) return;
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  resting<<<1, 1>>>(40000);
  cudaEventRecord(start);
  launch();
  cudaEventRecord(end);
  finish();
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);
  std::printf("%s %.1f\n", std::strstr(name, "[with") + 6, milliseconds * 1000);
}

template <Into Where, int Blocks, int Threads, int Count, int Cycles = 0>
void run_fan() {
  run(__PRETTY_FUNCTION__, [] { fan<Where, Blocks, Threads, Count, Cycles><<<Blocks, Threads>>>(Count); });
}

template <Into Where, int Depth>
void run_nest() {
  run(__PRETTY_FUNCTION__, [] { nest<Where, Depth><<<1, 1>>>(Depth); });
}

template <Call What, int Blocks, int Threads, int Count>
void run_calls(float* sink) {
  run(__PRETTY_FUNCTION__, [=] { calls<What, Blocks, Threads, Count><<<Blocks, Threads>>>(sink); });
}

template <Into Where>
void run_stream() {
  run_fan<Where, 1, 1, 1>();
  run_fan<Where, 1, 1, 32>();
  run_fan<Where, 1, 1, 32, 40000>();
  run_fan<Where, 1, 32, 1>();
  run_fan<Where, 32, 1, 1>();
  run_fan<Where, 128, 1, 8>();
  run_fan<Where, 4, 256, 1>();
  run_nest<Where, 4>();
  run_nest<Where, 20>();
  run(__PRETTY_FUNCTION__, [] { outlast<Where, 2><<<1, 1>>>(); });
}

template <Call What>
void run_call(float* sink) {
  run_calls<What, 1, 1, 1>(sink);
  run_calls<What, 1, 1, 17>(sink);
  run_calls<What, 1, 32, 4>(sink);
  run_calls<What, 32, 1, 4>(sink);
}

int main(int argc, char**) {
  prints_times = argc > 1;
  DeviceArray<float> sink(256);
  run_fan<kNull, 1, 1, 0>();
  run_stream<kNull>();
  run_stream<kNamed>();
  run_stream<kForget>();
  run_stream<kTail>();
  run_fan<kForget, 128, 1, 4, 400000>();
  run_call<kLastError>(sink);
  run_call<kStream>(sink);
  run_call<kEvent>(sink);
  run_call<kAllocate>(sink);
  run_call<kFill>(sink);
  DeviceArray<void*> pieces(512);
  run_release<1, 1, 1>(pieces);
  run_release<1, 1, 17>(pieces);
  run_release<1, 32, 4>(pieces);
  run_release<32, 1, 4>(pieces);
  run_release<16, 32, 1>(pieces);
  finish();
}
