// A program built with --default-stream per-thread calls twins such as cudaMemcpy_ptds and
// cuLaunchKernel_ptsz. Each does what the plain call does, but the null stream is the thread's own.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include "frontend/runtime/stream.hpp"

namespace warpsim::runtime {

template <class Result, class... Parameters>
std::tuple<Parameters...> parameters_of(Result (*call)(Parameters...));

template <auto call, std::size_t index>
using Parameter = std::tuple_element_t<index, decltype(parameters_of(call))>;

template <class Call, class... Arguments>
auto per_thread(Call call, Arguments... arguments) {
  const bool before = std::exchange(null_stream_is_per_thread(), true);
  const auto result = call(arguments...);
  null_stream_is_per_thread() = before;
  return result;
}

}  // namespace warpsim::runtime
