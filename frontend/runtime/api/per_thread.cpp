#include "frontend/runtime/per_thread.hpp"

using namespace warpsim::runtime;

#pragma GCC visibility push(default)
extern "C" {

// Generate.cmake writes a twin for each call that has one in the toolkit's header.
#include "per_thread_calls.inc"

// NOLINTNEXTLINE(bugprone-reserved-identifier): only the code that nvcc generates declares this one
cudaError_t __cudaLaunchKernel_ptsz(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  return per_thread(cudaLaunchKernel, kernel, grid, block, arguments, shared_bytes, stream);
}
}
#pragma GCC visibility pop
