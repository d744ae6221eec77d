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

// These name each feature, since GCC 11 does not know levels such as x86-64-v3.
inline bool host_has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2");
}

inline bool host_has_avx512() {
  return host_has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
}

template <Handler handler>
Handler vectorised() {
  if (host_has_avx512()) return with_avx512<handler>;
  if (host_has_avx2()) return with_avx2<handler>;
  return handler;
}

#else

template <Handler handler>
Handler vectorised() {
  return handler;
}

#endif

}  // namespace warpsim::emulator
