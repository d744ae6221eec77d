// Tensor Core instructions.
#include <mma.h>

#include "form.cuh"

// clang-format off
/// Small whole numbers, whose sums of products are exact in any order, unless the form is compared `_rough`.
__device__ inline u32 mixed(u32 seed, u32 salt) { const u32 x = (seed + salt + thread()) * 0x9e3779b9U; return (x ^ x >> 15) * 0x85ebca6bU; }
__device__ inline float small(u32 x) { return float(int(x >> 20) % 7 - 3); }
__device__ inline u32 as_int(u32 x) { return x; }
__device__ inline u32 as_f32(u32 x) { return bits<u32>(small(x)); }
__device__ inline u32 as_f16(u32 x) { return bits<u32>(__floats2half2_rn(small(x), small(x << 9))); }
__device__ inline u32 as_bf16(u32 x) { return bits<u32>(__floats2bfloat162_rn(small(x), small(x << 9))); }
__device__ inline u32 as_e4m3(u32 x) { return (x & 0x8c8c8c8c) | 0x30303030; }
__device__ inline u32 as_e5m2(u32 x) { return (x & 0x86868686) | 0x38383838; }
__device__ inline u32 any_f16(u32 x) { return (x & 0x8fff8fff) | 0x30003000; }
__device__ inline u32 any_f32(u32 x) { return (x & 0x80ffffff) | 0x3f000000; }
/// Eight choices of two places in four, in rising order.
__device__ inline u32 places(u32 x) { u32 all = 0; for (int i = 0; i < 8; ++i) all |= (0xed9c84 >> (x >> 4 * i & 15) % 6 * 4 & 15) << 4 * i; return all; }
__device__ inline u32 whole_places(u32 x) { return 0x44444444 + (x & 0x11111111) * 10; }

/// The text names the accumulators %0 to %3, A %4 to %7, B %8 to %11 and the sparse metadata %12.
#define MMA(name, factor, addend, metadata, result, text) \
  BODY(u32, name, u32 d[4]; for (int i = 0; i < 4; ++i) d[i] = addend(mixed(c, i)); \
       asm volatile(text ";" : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) \
                    : "r"(factor(mixed(a, 0))), "r"(factor(mixed(a, 77))), "r"(factor(mixed(a, 999))), "r"(factor(mixed(a, 5555))), \
                      "r"(factor(mixed(b, 11))), "r"(factor(mixed(b, 333))), "r"(factor(mixed(b, 7777))), "r"(factor(mixed(b, 88888))), "r"(metadata(mixed(c, 42)))); \
       return result)
#define ALL (u64(d[0] + 3 * d[1]) << 32 | (d[2] + 3 * d[3]))
MMA(mma_m16n8k8_f32_f16_f16_f32, as_f16, as_f32, places, ALL, "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}")
MMA(mma_m16n8k8_f16_f16_f16_f16, as_f16, as_f16, places, ALL, "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%4,%5}, {%8}, {%0,%1}")
MMA(mma_m16n8k8_f32_bf16_bf16_f32, as_bf16, as_f32, places, ALL, "mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}")
MMA(mma_m16n8k16_f32_f16_f16_f32, as_f16, as_f32, places, ALL, "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_m16n8k16_f16_f16_f16_f16, as_f16, as_f16, places, ALL, "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1}")
MMA(mma_m16n8k16_f32_bf16_bf16_f32, as_bf16, as_f32, places, ALL, "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_m16n8k4_f32_tf32_tf32_f32, as_f32, as_f32, places, ALL, "mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}")
MMA(mma_m16n8k8_f32_tf32_tf32_f32, as_f32, as_f32, places, ALL, "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_f16_rough, any_f16, any_f32, places, d[1], "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_tf32_rough, any_f32, any_f32, places, d[2], "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_m8n8k16_s32_s8_u8_s32, as_int, as_int, places, ALL, "mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32 {%0,%1}, {%4}, {%8}, {%0,%1}")
MMA(mma_m16n8k16_s32_u8_s8_s32, as_int, as_int, places, ALL, "mma.sync.aligned.m16n8k16.row.col.s32.u8.s8.s32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}")
MMA(mma_m16n8k32_s32_s8_s8_s32, as_int, as_int, places, ALL, "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_m16n8k32_satfinite_s32_u8_u8_s32, as_int, as_int, places, ALL, "mma.sync.aligned.m16n8k32.row.col.satfinite.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_m8n8k32_s32_s4_u4_s32, as_int, as_int, places, ALL, "mma.sync.aligned.m8n8k32.row.col.s32.s4.u4.s32 {%0,%1}, {%4}, {%8}, {%0,%1}")
MMA(mma_m16n8k32_s32_u4_s4_s32, as_int, as_int, places, ALL, "mma.sync.aligned.m16n8k32.row.col.s32.u4.s4.s32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}")
MMA(mma_m16n8k64_s32_s4_s4_s32, as_int, as_int, places, ALL, "mma.sync.aligned.m16n8k64.row.col.s32.s4.s4.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_m8n8k128_s32_b1_b1_s32_and_popc, as_int, as_int, places, ALL, "mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.and.popc {%0,%1}, {%4}, {%8}, {%0,%1}")
MMA(mma_m16n8k128_s32_b1_b1_s32_xor_popc, as_int, as_int, places, ALL, "mma.sync.aligned.m16n8k128.row.col.s32.b1.b1.s32.xor.popc {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}")
MMA(mma_m16n8k256_s32_b1_b1_s32_and_popc, as_int, as_int, places, ALL, "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_sparse0_m16n8k16_f32_f16_f16_f32, as_f16, as_f32, places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8,%9}, {%0,%1,%2,%3}, %12, 0")
MMA(mma_sparse3_m16n8k16_f32_f16_f16_f32, as_f16, as_f32, places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8,%9}, {%0,%1,%2,%3}, %12, 3")
MMA(mma_sparse0_m16n8k32_f32_bf16_bf16_f32, as_bf16, as_f32, places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0")
MMA(mma_sparse1_m16n8k32_f32_bf16_bf16_f32, as_bf16, as_f32, places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 1")
MMA(mma_sparse1_m16n8k32_f16_f16_f16_f16, as_f16, as_f16, places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f16.f16.f16.f16 {%0,%1}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1}, %12, 1")
MMA(mma_sparse2_m16n8k8_f32_tf32_tf32_f32, as_f32, as_f32, whole_places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5}, {%8,%9}, {%0,%1,%2,%3}, %12, 2")
MMA(mma_sparse1_m16n8k16_f32_tf32_tf32_f32, as_f32, as_f32, whole_places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k16.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 1")
MMA(mma_sparse1_m16n8k32_s32_s8_u8_s32, as_int, as_int, places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 {%0,%1,%2,%3}, {%4,%5}, {%8,%9}, {%0,%1,%2,%3}, %12, 1")
MMA(mma_sparse0_m16n8k64_s32_s8_s8_s32, as_int, as_int, places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0")
MMA(mma_sparse1_m16n8k64_s32_s4_u4_s32, as_int, as_int, places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.s32.s4.u4.s32 {%0,%1,%2,%3}, {%4,%5}, {%8,%9}, {%0,%1,%2,%3}, %12, 1")
MMA(mma_sparse0_m16n8k128_s32_s4_s4_s32, as_int, as_int, places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k128.row.col.s32.s4.s4.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0")
#if __CUDA_ARCH__ >= 890
MMA(mma_m16n8k32_f32_e4m3_e4m3_f32, as_e4m3, as_f32, places, ALL, "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_m16n8k32_f32_e5m2_e5m2_f32, as_e5m2, as_f32, places, ALL, "mma.sync.aligned.m16n8k32.row.col.f32.e5m2.e5m2.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}")
MMA(mma_m16n8k16_f16_e4m3_e4m3_f16, as_e4m3, as_f16, places, ALL, "mma.sync.aligned.m16n8k16.row.col.f16.e4m3.e4m3.f16 {%0,%1}, {%4,%5}, {%8}, {%0,%1}")
MMA(mma_sparse0_m16n8k64_f32_e4m3_e4m3_f32, as_e4m3, as_f32, places, ALL, "mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.f32.e4m3.e4m3.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0")
#endif
#define DOUBLES(name, text) BODY(u32, name, double d[4] = {1. / (a | 1), double(b), -1. * c, .1}; \
       asm volatile(text ";" : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3]) : "d"(a * .3), "d"(b * -.7), "d"(c * .9), "d"(1. / (thread() + 1))); return bits<u64>(d[0]) + 3 * bits<u64>(d[1]) + 5 * bits<u64>(d[2]) + 7 * bits<u64>(d[3]))
DOUBLES(mma_m8n8k4_f64, "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%4}, {%5}, {%0,%1}")
#if __CUDA_ARCH__ >= 900
DOUBLES(mma_m16n8k4_f64, "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3}")
DOUBLES(mma_m16n8k8_f64, "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%6,%4}, {%0,%1,%2,%3}")
DOUBLES(mma_m16n8k16_f64, "mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7,%5,%7,%4,%6}, {%6,%4,%7,%5}, {%0,%1,%2,%3}")
#endif

/// A WMMA product of tiles that each warp fills in shared memory.
template <int m, int n, int k, class Factor, class Sum, class Stored, class ALayout, class BLayout>
__device__ u64 through_wmma(u32 a, u32 b) {
  using namespace nvcuda::wmma;
  __shared__ alignas(32) Stored factors[4][2][1024];
  __shared__ alignas(32) Sum sums[4][256];
  const u32 warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (u32 i = lane; i < 1024; i += 32) factors[warp][0][i] = small(mixed(a, i)), factors[warp][1][i] = small(mixed(b, i));
  __syncwarp();
  fragment<matrix_a, m, n, k, Factor, ALayout> left;
  fragment<matrix_b, m, n, k, Factor, BLayout> right;
  fragment<accumulator, m, n, k, Sum> sum;
  load_matrix_sync(left, factors[warp][0], 32);
  load_matrix_sync(right, factors[warp][1], 32);
  fill_fragment(sum, 1);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(sums[warp], sum, m, mem_col_major);
  __syncwarp();
  u64 seen = 0;
  for (u32 i = lane; i < m * n; i += 32) seen = seen * 31 + bits<u64>(sums[warp][i]);
  return seen;
}
using Rows = nvcuda::wmma::row_major;
using Columns = nvcuda::wmma::col_major;
FORM(u32, wmma_f16, through_wmma<16, 16, 16, half, half, half, Columns, Rows>(a, b))
FORM(u32, wmma_tall, through_wmma<32, 8, 16, half, float, half, Rows, Rows>(a, b))
FORM(u32, wmma_wide, through_wmma<8, 32, 16, nv_bfloat16, float, nv_bfloat16, Columns, Columns>(a, b))
FORM(u32, wmma_s8, through_wmma<16, 16, 16, signed char, int, signed char, Columns, Rows>(a, b))
FORM(u32, wmma_tf32, through_wmma<16, 16, 8, nvcuda::wmma::precision::tf32, float, float, Rows, Columns>(a, b))
