// The fixed cost of a launch, the rate at which blocks start, and how soon one block follows another.
#include "microbench.cuh"

template <int Blocks, int Threads>
__global__ void empty() {}

enum Work { kNothing, kStore, kLoad };

template <Work What, int Blocks, int Threads, int SharedKiB>
__global__ void tiny(float* data) {
  float* element = data + blockIdx.x * 32 + threadIdx.x;
  if (What == kStore && threadIdx.x < 32) *element = 1;
  if (What == kLoad && threadIdx.x < 32) keep(*element, data);
}

template <int Blocks, int Threads>
void run_empty() {
  empty<Blocks, Threads><<<Blocks, Threads>>>();
}

template <Work What, int Blocks, int Threads, int SharedKiB>
void run_tiny(float* data) {
  const auto kernel = tiny<What, Blocks, Threads, SharedKiB>;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, SharedKiB << 10);
  kernel<<<Blocks, Threads, SharedKiB << 10>>>(data);
}

int main() {
  DeviceArray<float> data(kSms * 200 * 32 + 1024);
  run_empty<1, 32>();
  run_empty<kSms, 128>();
  run_empty<kSms * 200, 32>();
  run_empty<kSms * 200, 256>();
  run_empty<kSms * 100, 512>();
  run_empty<kSms * 100, 1024>();
  run_tiny<kStore, kSms, 32, 0>(data);
  run_tiny<kLoad, kSms, 32, 0>(data);
  // Two of these fit an SM.
  run_tiny<kNothing, kSms * 100, 32, 96>(data);
  run_tiny<kNothing, kSms * 100, 256, 96>(data);
  run_tiny<kStore, kSms * 100, 32, 96>(data);
  run_tiny<kLoad, kSms * 100, 32, 96>(data);
  run_tiny<kStore, kSms * 100, 1024, 0>(data);
  finish();
}
