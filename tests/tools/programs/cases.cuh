// A test program holds many cases, since compiling is slow. Its arguments name those to run.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

using Cases = std::map<std::string, void (*)()>;

inline int failures = 0;

inline void expect(bool holds, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (holds) return;
  std::printf("%s:%d: does not hold\n", file, line);
  ++failures;
}

inline void fails(cudaError_t result, cudaError_t wanted, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE()) {
  if (result == wanted) return;
  std::printf("%s:%d: %s, not %s\n", file, line, cudaGetErrorName(result), cudaGetErrorName(wanted));
  ++failures;
}

inline void ok(cudaError_t result, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  fails(result, cudaSuccess, file, line);
}

/// Appends a digit, so that the result spells the order in which launches ran.
static __global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

inline int* zeros(size_t count = 1) {
  int* numbers = nullptr;
  ok(cudaMalloc(&numbers, count * sizeof(int)));
  ok(cudaMemset(numbers, 0, count * sizeof(int)));
  ok(cudaDeviceSynchronize());
  return numbers;
}

inline int read(const int* number) {
  int value = -1;
  ok(cudaDeviceSynchronize());
  ok(cudaMemcpy(&value, number, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault, int priority = 0) {
  cudaStream_t stream = nullptr;
  ok(cudaStreamCreateWithPriority(&stream, flags, priority));
  return stream;
}

inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  ok(cudaEventCreateWithFlags(&event, flags));
  return event;
}

inline int run_cases(const Cases& cases, int argc, char** argv) {
  for (int index = 1; index < argc; ++index) {
    cases.at(argv[index])();
    cudaGetLastError();
  }
  return failures == 0 ? 0 : 1;
}
