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

inline void finish() {
  cuda_check(cudaGetLastError());
  cuda_check(cudaDeviceSynchronize());
}
