// Compiles a handler for each width of vector unit, and picks the widest that the host has.
#pragma once

#include "sim/emulator/operation.hpp"

namespace warpsim::emulator {

#if defined(__x86_64__)

template <Handler handler>
[[gnu::target("avx2,fma,bmi,bmi2"), gnu::flatten]] void with_avx2(Warp& warp, const Operation& op,
                                                                  LaneMask lanes) {
  handler(warp, op, lanes);
}

template <Handler handler>
[[gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi,bmi2"), gnu::flatten]] void with_avx512(
    Warp& warp, const Operation& op, LaneMask lanes) {
  handler(warp, op, lanes);
}

template <Handler handler>
Handler vectorised() {
  if (__builtin_cpu_supports("x86-64-v4")) return with_avx512<handler>;
  if (__builtin_cpu_supports("x86-64-v3")) return with_avx2<handler>;
  return handler;
}

#else

template <Handler handler>
Handler vectorised() {
  return handler;
}

#endif

}  // namespace warpsim::emulator
