// Kernels and streams that wait for memory which the host or another stream writes later.
#include <cuda.h>

#include <chrono>
#include <thread>

#include "cases.cuh"

using Flag = volatile int;

__global__ void await_then_append(Flag* flag, int* number, int digit) {
  while (*flag == 0) continue;
  if (threadIdx.x == 0 && blockIdx.x == 0) *number = *number * 10 + digit;
}

__global__ void await_or_time_out(Flag* flag, long long cycles, int* number) {
  const long long began = clock64();
  while (*flag == 0 && clock64() - began < cycles) continue;
  *number = *flag != 0 ? 1 : 2;
}

__global__ void raise_flag(Flag* flag) { *flag = 1; }

/// Answers each number with the next, starting from `first`.
__global__ void count_in_turns(Flag* counter, int first, int last) {
  for (int turn = first; turn < last; turn += 2) {
    while (*counter != turn) continue;
    *counter = turn + 1;
    __threadfence_system();
  }
}

Flag* mapped_flag() {
  int* flag = nullptr;
  ok(cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped));
  *flag = 0;
  return flag;
}

// A GPU that loads a kernel at its first launch may wait for those that are running.
void load_kernels() {
  cudaFuncAttributes attributes;
  ok(cudaFuncGetAttributes(&attributes, append));
  ok(cudaFuncGetAttributes(&attributes, raise_flag));
}

void host_sets_flag() {
  Flag* flag = mapped_flag();
  int* number = zeros();
  cudaStream_t stream = new_stream(), follower = new_stream();
  cudaEvent_t event = new_event();
  await_then_append<<<3, 64, 0, stream>>>(flag, number, 1);
  append<<<1, 1, 0, stream>>>(number, 2);
  ok(cudaEventRecord(event, stream));
  ok(cudaStreamWaitEvent(follower, event));
  append<<<1, 1, 0, follower>>>(number, 3);
  for (int turn = 0; turn < 3; ++turn) {
    fails(cudaStreamQuery(follower), cudaErrorNotReady);
    fails(cudaEventQuery(event), cudaErrorNotReady);
  }
  ok(cudaEventDestroy(event));
  ok(cudaStreamDestroy(stream));
  *flag = 1;
  ok(cudaStreamSynchronize(follower));
  expect(read(number) == 123);
}

void stream_sets_flag() {
  int *flag = zeros(), *number = zeros();
  cudaStream_t first = new_stream(), second = new_stream();
  await_then_append<<<1, 32, 0, first>>>(flag, number, 2);
  append<<<1, 1, 0, second>>>(number, 1);
  raise_flag<<<1, 1, 0, second>>>(flag);
  expect(read(number) == 12);
}

void thread_sets_flag() {
  int *flag = zeros(), *number = zeros();
  cudaStream_t first = new_stream(), second = new_stream();
  await_then_append<<<1, 32, 0, first>>>(flag, number, 7);
  std::thread other([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    raise_flag<<<1, 1, 0, second>>>(flag);
  });
  ok(cudaStreamSynchronize(first));
  other.join();
  expect(read(number) == 7);
}

void kernels_take_turns() {
  int* counter = zeros();
  for (const int first : {1, 0}) count_in_turns<<<1, 1, 0, new_stream()>>>(counter, first, 40);
  expect(read(counter) == 40);
}

void host_takes_turns() {
  alignas(4096) static Flag counter;
  int* seen_by_gpu = nullptr;
  ok(cudaHostRegister(const_cast<int*>(&counter), sizeof counter, cudaHostRegisterMapped));
  ok(cudaHostGetDevicePointer(&seen_by_gpu, const_cast<int*>(&counter), 0));
  count_in_turns<<<1, 1>>>(seen_by_gpu, 0, 10);
  for (int turn = 1; turn < 10; turn += 2) {
    while (counter != turn) continue;
    counter = turn + 1;
  }
  ok(cudaDeviceSynchronize());
}

// Benchmarks hold a stream so, to time its kernels without the host's cost of launching them.
void timed_gate() {
  Flag* flag = mapped_flag();
  int* number = zeros(2);
  cudaEvent_t start = new_event(), end = new_event();
  await_or_time_out<<<1, 1>>>(flag, 60'000'000'000, number);
  ok(cudaEventRecord(start));
  for (int turn = 0; turn < 50; ++turn) append<<<1, 1>>>(number + 1, 0);
  ok(cudaEventRecord(end));
  *flag = 1;
  expect(read(number) == 1);
  float milliseconds = 0;
  ok(cudaEventElapsedTime(&milliseconds, start, end));
  expect(milliseconds > 0.03 && milliseconds < 0.15);

  *flag = 0;
  await_or_time_out<<<1, 1>>>(flag, 1'000'000, number);
  expect(read(number) == 2);
}

void stream_values() {
  int *word = zeros(), *number = zeros();
  cudaStream_t first = new_stream(), second = new_stream();
  expect(cuStreamWaitValue32(first, reinterpret_cast<CUdeviceptr>(word), 5, CU_STREAM_WAIT_VALUE_GEQ) == 0);
  append<<<1, 1, 0, first>>>(number, 3);
  for (const int value : {4, 5}) {
    append<<<1, 1, 0, second>>>(number, value - 3);
    expect(cuStreamWriteValue32(second, reinterpret_cast<CUdeviceptr>(word), value, 0) == 0);
  }
  expect(read(number) == 123);
}

int main(int argc, char** argv) {
  load_kernels();
  return run_cases({{"host_sets_flag", host_sets_flag},
                    {"stream_sets_flag", stream_sets_flag},
                    {"thread_sets_flag", thread_sets_flag},
                    {"kernels_take_turns", kernels_take_turns},
                    {"host_takes_turns", host_takes_turns},
                    {"timed_gate", timed_gate},
                    {"stream_values", stream_values}},
                   argc, argv);
}
