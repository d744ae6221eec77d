// Kernels of many blocks, whose results depend more and more on the order in which those run.
#include <cstdint>

#include "cases.cuh"

constexpr int kBlocks = 2000, kThreads = 128, kCount = kBlocks * kThreads;

__device__ int thread() { return blockIdx.x * kThreads + threadIdx.x; }
__device__ unsigned mixed(unsigned value) {
  for (int i = 0; i < 16; ++i) value = (value ^ value >> 15) * 2654435761u + i;
  return value;
}

__global__ void in_place(int* values) { values[thread()] = mixed(values[thread()] + thread()); }
__global__ void last_writer(int* values) { values[mixed(thread()) % 1000] = thread(); }
__global__ void float_sums(int* values) {
  atomicAdd(reinterpret_cast<float*>(values) + mixed(thread()) % 7, 1.0f / (1 + thread()));
}

/// Only late blocks read the array that all write.
__global__ void late_reader(int* values) {
  values[thread()] = mixed(blockIdx.x > 1500 ? values[thread() - kThreads] : thread());
}

__global__ void own_writes(int* values) {
  atomicAdd(&values[kCount - 1 - thread()], 1);
  values[thread()] = mixed(thread());
  __syncthreads();
  if (blockIdx.x > 700 && threadIdx.x == 0) values[thread()] += values[thread() + 77];
}

/// Out of its turn, a block would never see its own flag.
__global__ void own_flag(int* values) {
  unsigned turns = mixed(thread());
  values[thread()] = 1;
  __syncthreads();
  for (int end = blockIdx.x > 900 ? values[thread() ^ 1] : 1; end != 1; end += 2) turns = mixed(turns);
  __syncthreads();
  values[thread()] = turns;
}

__global__ void talker(int* values) {
  values[thread()] = mixed(thread());
  if (thread() % 50000 == 0) std::printf("block %d\n", blockIdx.x);
}

__global__ void timer(int* values) { values[thread()] = mixed(thread()) + (blockIdx.x > 1000 ? clock() : 0); }
__global__ void overrun(int* values) {
  values[thread() + (blockIdx.x > 1234 ? kCount : 0)] = mixed(thread());
}

template <void (*kernel)(int*)>
void run() {
  int* values = zeros(kCount);
  kernel<<<kBlocks, kThreads>>>(values);
  std::vector<int> results(kCount);
  ok(cudaMemcpy(results.data(), values, kCount * sizeof(int), cudaMemcpyDeviceToHost));
  std::uint64_t digest = 0;
  for (const int result : results) digest = digest * 1000003 + result;
  std::printf("%lx\n", digest);
}

int main(int argc, char** argv) {
  return run_cases({{"in_place", run<in_place>},
                    {"last_writer", run<last_writer>},
                    {"float_sums", run<float_sums>},
                    {"late_reader", run<late_reader>},
                    {"own_writes", run<own_writes>},
                    {"own_flag", run<own_flag>},
                    {"talker", run<talker>},
                    {"timer", run<timer>},
                    {"overrun", run<overrun>}},
                   argc, argv);
}
