// The frame around every call of the driver API. Its handles are the runtime's, and its errors have the same
// numbers, so most calls are translations.
#pragma once

#include "frontend/runtime/cuda.hpp"

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include <cstdint>
#include <functional>
#include <type_traits>

namespace warpsim::driver {

using runtime::Address;
using runtime::check;
using runtime::CudaError;
using runtime::deref;
using runtime::require;
using runtime::require_device;
using runtime::set_if_wanted;
using runtime::to_address;
using runtime::to_pointer;

/// What must have come before a call: nothing, cuInit, or a context that is current in the calling thread.
enum class Needs : std::uint8_t { Nothing, Init, Context };

/// Runs `body` as runtime::api does, but leaves the runtime's last error alone.
CUresult driver_call(Needs needs, const std::function<void()>& body);
inline CUresult driver_call(const std::function<void()>& body) { return driver_call(Needs::Context, body); }

/// An argument as the other API spells it. What it points at must have the same layout in both.
template <class To, class From>
To respell(From value) {
  // NOLINTBEGIN(bugprone-sizeof-expression,performance-no-int-to-ptr,bugprone-multi-level-implicit-pointer-conversion)
  static_assert(std::is_convertible_v<From, To> || sizeof(To) == sizeof(From));
  return (To)value;
  // NOLINTEND(bugprone-sizeof-expression,performance-no-int-to-ptr,bugprone-multi-level-implicit-pointer-conversion)
}

/// Makes a call of the runtime's with the driver's arguments. Throws its error.
template <class... Parameters, class... Arguments>
void relay(cudaError_t (*call)(Parameters...), Arguments... arguments) {
  check(call(respell<Parameters>(arguments)...));
}

/// The whole of a driver call that is one of the runtime's.
template <class Call, class... Arguments>
CUresult forward(Needs needs, Call* call, Arguments... arguments) {
  return driver_call(needs, [&] { relay(call, arguments...); });
}

template <class Call, class... Arguments>
CUresult forward(Call* call, Arguments... arguments) {
  return forward(Needs::Context, call, arguments...);
}

}  // namespace warpsim::driver
