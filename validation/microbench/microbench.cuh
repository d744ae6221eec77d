// Each microbenchmark repeats one mechanism until it sets the kernel's cycles. Template arguments give the
// variants their names.
#pragma once

#include "../kernels/harness.cuh"

constexpr int kSms = 132;  // fixed, so that every card runs the same work

/// Keeps `value` alive without storing it: no kernel here produces this one.
template <class T>
__device__ void keep(T value, float* sink) {
  if (value == T(12345)) *sink = 1;
}

__device__ inline unsigned scrambled(unsigned value) {
  value *= 2654435761u;
  value = (value ^ value >> 15) * 2246822519u;
  return value ^ value >> 13;
}

inline void finish() {
  cuda_check(cudaGetLastError());
  cuda_check(cudaDeviceSynchronize());
}
