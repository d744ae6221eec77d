// The element types. The toolkit's headers for the narrow ones would double the time to compile a kernel.
#pragma once

#include "parameters.hpp"

using namespace warpsim::libraries;

template <class A, class B>
constexpr bool kSame = false;
template <class A>
constexpr bool kSame<A, A> = true;

struct f16 {
  unsigned short bits;
};
struct bf16 {
  unsigned short bits;
};
struct e4m3 {
  unsigned char bits;
};
struct e5m2 {
  unsigned char bits;
};
using s8 = signed char;
using s32 = int;
using s64 = long long;
using f32 = float;
using f64 = double;

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T re, im;

  Complex() = default;
  __device__ Complex(T re, T im = 0) : re(re), im(im) {}
  __device__ friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  __device__ friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  __device__ friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  __device__ friend bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
};
using c32 = Complex<f32>;
using c64 = Complex<f64>;

template <class T>
__device__ T conjugate_if(bool, T value) {
  return value;
}
template <class T>
__device__ Complex<T> conjugate_if(bool wanted, Complex<T> value) {
  return {value.re, wanted ? -value.im : value.im};
}

template <class T>
__device__ void add_product(T& sum, T a, T b) {
  sum += a * b;
}
template <class T>
__device__ void add_product(Complex<T>& sum, Complex<T> a, Complex<T> b) {
  sum = {sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
}

/// To the type in which one computes with it.
template <class T>
__device__ T widen(T value) {
  return value;
}
__device__ inline s32 widen(s8 value) { return value; }
__device__ inline f32 widen(bf16 value) { return __uint_as_float(unsigned{value.bits} << 16); }
__device__ inline f32 widen(f16 value) {
  f32 wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value.bits));
  return wide;
}
__device__ inline f32 widen(e5m2 value) { return widen(f16{static_cast<unsigned short>(value.bits << 8)}); }
__device__ inline f32 widen(e4m3 value) {
  unsigned pair;
  asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(pair) : "h"(static_cast<unsigned short>(value.bits)));
  return widen(f16{static_cast<unsigned short>(pair)});
}

template <class T>
using Wide = decltype(widen(T{}));

/// Neighbours that one instruction moves.
template <class T, int kCount>
struct alignas(sizeof(T) * kCount < 16 ? sizeof(T) * kCount : 16) Run {
  T at[kCount];
};

/// Rounds to nearest, two at a time as the hardware does. The 8-bit types saturate.
template <class T, class From>
__device__ Run<T, 2> narrow(From low, From high) {
  Run<T, 2> pair;
  auto& word = reinterpret_cast<unsigned&>(pair);
  auto& half = reinterpret_cast<unsigned short&>(pair);
  if constexpr (kSame<T, f16>) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
  } else if constexpr (kSame<T, bf16>) {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
  } else if constexpr (kSame<T, e4m3>) {
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(half) : "f"(high), "f"(low));
  } else if constexpr (kSame<T, e5m2>) {
    asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(half) : "f"(high), "f"(low));
  } else if constexpr (kSame<T, s8>) {
    pair = {T(max(-128, min(127, __float2int_rn(low)))), T(max(-128, min(127, __float2int_rn(high))))};
  } else {
    pair = {T(low), T(high)};
  }
  return pair;
}

template <class T, class From>
__device__ T narrow(From value) {
  return narrow<T>(value, value).at[0];
}

template <class T>
__device__ Wide<T> value_of(const Scalar& scalar) {
  if (scalar.pointer != nullptr) return widen(*static_cast<const T*>(scalar.pointer));
  T value;
  memcpy(&value, scalar.bits, sizeof value);
  return widen(value);
}

template <class T>
__device__ T* element(const View& view, Index batch, Index row = 0, Index column = 0) {
  const Index address = view.is_array
                            ? static_cast<const Index*>(view.data)[batch]
                            : reinterpret_cast<Index>(view.data) + batch * view.batch_stride * sizeof(T);
  // This tells the compiler which memory it is in.
  T* const matrix = static_cast<T*>(__cvta_global_to_generic(address));
  return matrix + view.first + row * view.row_stride + column * view.column_stride;
}

/// Whether each line of a matrix starts at a multiple of `bytes`.
template <class T>
__device__ bool is_aligned(const T* first, Index stride, unsigned bytes) {
  return (reinterpret_cast<Index>(first) | stride * sizeof(T)) % bytes == 0;
}

/// Every lane gets the result.
template <class T, class Combine>
__device__ T reduce_warp(T value, Combine combine) {
  for (int distance = 16; distance > 0; distance /= 2) {
    int words[sizeof(T) / 4];
    memcpy(words, &value, sizeof value);
    for (int& word : words) word = __shfl_xor_sync(~0U, word, distance);
    T other;
    memcpy(&other, words, sizeof other);
    value = combine(value, other);
  }
  return value;
}
