// A program built with --default-stream per-thread calls twins such as cudaMemcpy_ptds and
// cudaLaunchKernel_ptsz. Each does what the plain call does, but the null stream is the thread's own.
#include <cstddef>
#include <tuple>
#include <utility>

#include "frontend/runtime/stream.hpp"

namespace {

template <class... Parameters>
std::tuple<Parameters...> parameters_of(cudaError_t (*call)(Parameters...));

template <auto call, std::size_t index>
using Parameter = std::tuple_element_t<index, decltype(parameters_of(call))>;

template <class Call, class... Arguments>
cudaError_t per_thread(Call call, Arguments... arguments) {
  bool& is_per_thread = warpsim::runtime::null_stream_is_per_thread();
  const bool before = std::exchange(is_per_thread, true);
  const cudaError_t result = call(arguments...);
  is_per_thread = before;
  return result;
}

}  // namespace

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
