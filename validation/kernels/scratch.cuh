#pragma once

#include "harness.cuh"

/// Calls one of CUB's algorithms twice: to learn how much scratch memory it needs, and then with that memory.
template <class Algorithm>
void with_scratch(Algorithm algorithm) {
  std::size_t bytes = 0;
  cuda_check(algorithm(nullptr, bytes));
  DeviceArray<char> scratch(bytes);
  cuda_check(algorithm(scratch.data(), bytes));
  cuda_check(cudaDeviceSynchronize());
}
