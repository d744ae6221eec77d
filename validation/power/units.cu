// Keeps one unit of every SM busy at a time. Bits that toggle cost energy, so the data is random unless a
// kernel says otherwise.
#include <cuda_fp16.h>

#include "../microbench/products.cuh"

constexpr int kThreads = 512, kBlocks = 2 * kSms, kChains = 8, kSteps = 512;

enum Work {
  kSleep,
  kFp32,
  kInteger,
  kMultiply,
  kFp16,
  kFp64,
  kSpecial,
  kShuffle,
  kSharedLoad,
  kSharedStore,
  kMma,
  kMmaInt8
};

__device__ unsigned noise(unsigned salt) {
  return scrambled((blockIdx.x * kThreads + threadIdx.x) * 64 + salt);
}

/// A random sign and significand, as one float or two halves of magnitude 1 to 2.
__device__ unsigned real(unsigned bits) { return (bits & 0x807fffff) | 0x3f800000; }
__device__ unsigned halves(unsigned bits) { return (bits & 0x83ff83ff) | 0x3c003c00; }

template <Work work>
__device__ void step(unsigned (&x)[4], unsigned a, unsigned b, unsigned place) {
  if (work == kFp32)
    asm volatile("fma.rn.f32 %0, %1, %2, %0;"
                 : "+f"(reinterpret_cast<float&>(x[0]))
                 : "f"(__uint_as_float(a)), "f"(__uint_as_float(b)));
  if (work == kInteger) asm volatile("lop3.b32 %0, %0, %1, %2, 0x96;" : "+r"(x[0]) : "r"(a), "r"(b));
  if (work == kMultiply) asm volatile("mad.lo.u32 %0, %0, %1, %2;" : "+r"(x[0]) : "r"(a), "r"(b));
  if (work == kFp16) asm volatile("fma.rn.f16x2 %0, %1, %2, %0;" : "+r"(x[0]) : "r"(a), "r"(b));
  if (work == kFp64) {
    asm volatile(
        "{ .reg .f64 s, a, b; mov.b64 s, {%0, %1}; mov.b64 a, {%3, %2}; mov.b64 b, {%2, %3}; fma.rn.f64 s, "
        "a, b, s; mov.b64 {%0, %1}, s; }"
        : "+r"(x[0]), "+r"(x[1])
        : "r"(a), "r"(b));
  }
  if (work == kSpecial)
    asm volatile("{ .reg .b32 t; rcp.approx.ftz.f32 t, %0; xor.b32 %0, t, %1; }"
                 : "+r"(x[0])
                 : "r"(a & 0x7fffff));
  if (work == kShuffle) x[0] = __shfl_xor_sync(kFullWarp, x[0], 5);
  if (work == kSharedLoad)
    asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                 : "r"(place));
  if (work == kSharedStore)
    asm volatile("st.volatile.shared.v4.u32 [%4], {%0, %1, %2, %3};" ::"r"(x[0]), "r"(x[1]), "r"(x[2]),
                 "r"(x[3]), "r"(place));
  if (work == kMma) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %5, %4}, {%5, %4}, "
        "{%0, %1, %2, %3};"
        : "+r"(x[0]), "+r"(x[1]), "+r"(x[2]), "+r"(x[3])
        : "r"(a), "r"(b));
  }
  if (work == kMmaInt8) {
    asm volatile(
        "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5, %5, %4}, {%5, %4}, {%0, "
        "%1, %2, %3};"
        : "+r"(x[0]), "+r"(x[1]), "+r"(x[2]), "+r"(x[3])
        : "r"(a), "r"(b));
  }
}

/// `mask` clears the data for the variants on zeros.
template <Work work, int Lanes = 32, bool IsRandom = true, int Blocks = kBlocks>
__global__ void __launch_bounds__(kThreads, 2) pipe(unsigned mask, float* sink) {
  __shared__ uint4 tile[4 * kThreads];
  const auto value = [&](unsigned salt) {
    return mask & (work == kFp16 || work == kMma                        ? halves(noise(salt))
                   : work == kFp32 || work == kFp64 || work == kSpecial ? real(noise(salt))
                                                                        : noise(salt) | 1);
  };
  unsigned x[kChains][4], operands[kChains];
  for (int i = 0; i < kChains; ++i) {
    for (int word = 0; word < 4; ++word) x[i][word] = value(4 * i + word);
    operands[i] = value(32 + i);
    tile[i % 4 * kThreads + threadIdx.x] = {x[i][0], x[i][1], x[i][2], x[i][3]};
  }
  if (threadIdx.x % 32 >= Lanes) return;
  if (work == kSleep) __nanosleep(100'000);
#pragma unroll 4
  for (int turn = 0; turn < (work == kSleep ? 1 : kSteps); ++turn) {
#pragma unroll
    for (int i = 0; i < kChains; ++i)
      step<work>(x[i], operands[i], operands[(i + 3) % kChains],
                 shared_address(&tile[i % 4 * kThreads + threadIdx.x]));
  }
  for (const auto& words : x) keep(words[0] ^ words[1], sink);
}

template <Work work, int Lanes = 32, bool IsRandom = true, int Blocks = kBlocks>
void run_pipe(float* sink) {
  pipe<work, Lanes, IsRandom, Blocks><<<Blocks, kThreads>>>(IsRandom ? ~0U : 0, sink);
}

template <bool IsRandom>
__global__ void __launch_bounds__(2 * kWarpgroup) group_products(unsigned* sums) {
  using Product = Wgmma<256, f32, f16, f16, 0>;
  prepare<Product>(sums);
  for (int i = threadIdx.x; IsRandom && i < kBytes / 4; i += blockDim.x)
    dynamic_shared<unsigned[kBytes / 4]>()[i] = halves(scrambled(i + 1));
  fence_async();
  __syncthreads();
  multiply<Product, 8, 1>(256, sums);
}

enum Level { kL1, kL2, kDram };
/// Of 16 bytes each.
template <Level level>
constexpr unsigned kElements = level == kL1   ? 1 << 12
                               : level == kL2 ? 1 << 20
                                              : 1 << 24;

template <Level level, bool Writes, bool IsRandom = true>
__global__ void __launch_bounds__(kThreads) stream(uint4* data, float* sink) {
  uint4 value{noise(0), noise(1), noise(2), noise(3)};
  unsigned sum = 0;
#pragma unroll 8
  for (unsigned i = blockIdx.x * kThreads + threadIdx.x; i < kElements<kDram>; i += kBlocks * kThreads) {
    uint4* const place =
        data + (level == kL1 ? (i + i / (kBlocks * kThreads) * kThreads) : i) % kElements<level>;
    if (Writes) {
      *place = value = {value.y, value.z, value.w, value.x + i};
    } else {
      const uint4 loaded = level == kL1 ? __ldca(place) : __ldcg(place);
      sum ^= loaded.x ^ loaded.y ^ loaded.z ^ loaded.w;
    }
  }
  keep(sum, sink);
}

int main() {
  DeviceArray<float> sink(1);
  run_pipe<kSleep>(sink);
  run_pipe<kFp32>(sink);
  run_pipe<kFp32, 32, false>(sink);
  run_pipe<kFp32, 1>(sink);
  run_pipe<kFp32, 16>(sink);
  run_pipe<kFp32, 32, true, kSms / 2>(sink);
  run_pipe<kInteger>(sink);
  run_pipe<kInteger, 32, false>(sink);
  run_pipe<kMultiply>(sink);
  run_pipe<kFp16>(sink);
  run_pipe<kFp64>(sink);
  run_pipe<kSpecial>(sink);
  run_pipe<kShuffle>(sink);
  run_pipe<kSharedLoad>(sink);
  run_pipe<kSharedLoad, 32, false>(sink);
  run_pipe<kSharedStore>(sink);
  run_pipe<kMma>(sink);
  run_pipe<kMma, 32, false>(sink);
  run_pipe<kMmaInt8>(sink);

  DeviceArray<unsigned> sums(1024 * kWarpgroup);
  group_products<false><<<kSms, 2 * kWarpgroup, kBytes>>>(sums);
  group_products<true><<<kSms, 2 * kWarpgroup, kBytes>>>(sums);

  DeviceArray<uint4> data(kElements<kDram>);
  cuda_check(cudaMemset(data, 0, kElements<kDram> * sizeof(uint4)));
  stream<kL2, false, false><<<kBlocks, kThreads>>>(data, sink);
  stream<kDram, false, false><<<kBlocks, kThreads>>>(data, sink);
  stream<kDram, true><<<kBlocks, kThreads>>>(data, sink);
  stream<kDram, false><<<kBlocks, kThreads>>>(data, sink);
  stream<kL2, false><<<kBlocks, kThreads>>>(data, sink);
  stream<kL1, false><<<kBlocks, kThreads>>>(data, sink);
  stream<kL2, true><<<kBlocks, kThreads>>>(data, sink);
  finish();
}
