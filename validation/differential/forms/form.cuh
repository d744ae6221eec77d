// Each form is a kernel named KIND_NAME whose threads turn three operands of that kind into one result.
// The name's ending says how results are compared: see ../cases.hpp.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cstring>

using u32 = unsigned;
using s32 = int;
using u64 = unsigned long long;
using s64 = long long;
using f32 = float;
using f64 = double;
using h2 = __half2;
using b2 = __nv_bfloat162;

template <class To, class From>
__device__ inline To bits(From from) {
  To to{};
  memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

__device__ inline unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// A form written as the body of a function of a, b and c. `in` holds every case's operands, and `cell` is
/// the thread's own word of global memory.
#define BODY(kind, name, ...)                                                      \
  extern "C" __global__ void kind##_##name(const u64* __restrict__ in, u64* out) { \
    [[maybe_unused]] const kind a = bits<kind>(in[3 * thread()]);                  \
    [[maybe_unused]] const kind b = bits<kind>(in[3 * thread() + 1]);              \
    [[maybe_unused]] const kind c = bits<kind>(in[3 * thread() + 2]);              \
    u64* const cell = out + thread();                                              \
    *cell = bits<u64>([&] { __VA_ARGS__; }());                                     \
  }

#define FORM(kind, name, ...) BODY(kind, name, return __VA_ARGS__)

/// A form in PTX. It reads x, y, z (16 bits), a, b, c (32) or A, B, C (64), and writes w, d, D or p.
#define PTX(kind, name, text)                                                                      \
  BODY(kind, name, u64 result;                                                                     \
       asm volatile("{ .reg .b16 x, y, z, w; .reg .b32 a, b, c, d, t; .reg .b64 A, B, C, D, T;"    \
                    ".reg .pred p, q; mov.b64 A, %1; mov.b64 B, %2; mov.b64 C, %3;"                \
                    "cvt.u32.u64 a, A; cvt.u32.u64 b, B; cvt.u32.u64 c, C;"                        \
                    "cvt.u16.u32 x, a; cvt.u16.u32 y, b; cvt.u16.u32 z, c;"                        \
                    "mov.b16 w, 0; mov.b32 d, 0; mov.b64 D, 0; mov.pred p, 0;" text ";"            \
                    "cvt.u64.u32 T, d; xor.b64 D, D, T; cvt.u64.u16 T, w; xor.b64 D, D, T;"        \
                    "selp.b64 T, 1, 0, p; xor.b64 %0, D, T; }" : "=l"(result) : "l"(bits<u64>(a)), \
                    "l"(bits<u64>(b)), "l"(bits<u64>(c)));                                         \
       return result)

/// A PTX form in each rounding mode.
#define ROUNDED(kind, name, before, after) \
  PTX(kind, name##_rn, before ".rn" after) \
  PTX(kind, name##_rz, before ".rz" after) \
  PTX(kind, name##_rm, before ".rm" after) \
  PTX(kind, name##_rp, before ".rp" after)

/// A PTX conversion in each way of rounding to a whole number.
#define WHOLE(kind, name, after)         \
  PTX(kind, name##_rni, "cvt.rni" after) \
  PTX(kind, name##_rzi, "cvt.rzi" after) \
  PTX(kind, name##_rmi, "cvt.rmi" after) \
  PTX(kind, name##_rpi, "cvt.rpi" after)
