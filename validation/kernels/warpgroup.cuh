// wgmma on FP16 tiles that TMA has swizzled, 128 columns of sums at a time.
#pragma once

#include <cuda_fp16.h>

#include "hopper.cuh"

constexpr int kWarpgroup = 128;
/// In a swizzled row of 128 bytes.
constexpr int kSpan = 64;

/// For the matrix from `corner` on. Only a B stored by rows needs the bytes to its next 64 columns.
__device__ inline std::uint64_t describe(const half* corner, unsigned next_columns = 16) {
  constexpr std::uint64_t kSwizzle = 1ull << 62, kNextRows = 8 * kSpan * sizeof(half);
  return kSwizzle | kNextRows / 16 << 32 | next_columns / 16 << 16 | (shared_address(corner) & 0x3ffff) / 16;
}

__device__ inline void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void commit_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

template <int kPending>
__device__ void wait_for_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
}

template <int kCount>
__device__ void lower_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kCount));
}

template <int kCount>
__device__ void raise_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kCount));
}

#define EIGHT(i)                                                                                    \
  "+f"(at[i]), "+f"(at[i + 1]), "+f"(at[i + 2]), "+f"(at[i + 3]), "+f"(at[i + 4]), "+f"(at[i + 5]), \
      "+f"(at[i + 6]), "+f"(at[i + 7])
#define ALL_SUMS EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24), EIGHT(32), EIGHT(40), EIGHT(48), EIGHT(56)
#define WGMMA                                                                              \
  "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"                                  \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23," \
  "%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,"       \
  "%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63}, "

/// A thread's part of 64 x 128 sums: for each 8 columns, two in its first row and two in the row 8 below.
struct Sums {
  float at[64];

  __device__ static int first_row() { return threadIdx.x % kWarpgroup / 32 * 16 + threadIdx.x % 32 / 4; }
  __device__ static int first_column() { return threadIdx.x % 4 * 2; }

  /// Keeps the compiler from moving a use of the sums across a wait.
  __device__ void pin() { asm volatile("" : ALL_SUMS::"memory"); }

  /// Both matrices run along k.
  __device__ void multiply(std::uint64_t a, std::uint64_t b, bool adds) {
    asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %66, 0; " WGMMA "%64, %65, adds, 1, 1, 0, 0; }"
                 : ALL_SUMS
                 : "l"(a), "l"(b), "r"(int(adds)));
  }

  /// A is in registers, and B is stored by rows.
  __device__ void add_product(const unsigned* a, std::uint64_t b) {
    asm volatile(WGMMA "{%64,%65,%66,%67}, %68, 1, 1, 1, 1;"
                 : ALL_SUMS
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
  }
};

#undef EIGHT
#undef ALL_SUMS
#undef WGMMA
