// The latency of each pipe, from one dependent chain, and its rate, from many warps with four chains each.
#include <cuda_fp16.h>

#include "microbench.cuh"

#define OPERATION(Name, Type, ...)                                  \
  struct Name {                                                     \
    using Value = Type;                                             \
    static __device__ void step(Value& x, Value y) { __VA_ARGS__; } \
  }

OPERATION(Ffma, float, x = fmaf(x, x, y));
OPERATION(Imad, unsigned, x = x * x + y);
OPERATION(ImadWide, unsigned long long, x = (x & 0xffffffff) * (y & 0xffffffff) + x);
OPERATION(ImadHigh, unsigned, x = __umulhi(x, y));
OPERATION(ImadWideOnly, unsigned long long,
          asm("mul.wide.u32 %0, %1, %2;" : "=l"(x) : "r"(unsigned(x)), "r"(unsigned(x >> 32))));
OPERATION(Shift, unsigned, x = __funnelshift_l(x, y, x));
OPERATION(FfmaThenShift, float, x = __uint_as_float(__funnelshift_l(__float_as_uint(fmaf(x, x, y)), 5, 3)));
OPERATION(FfmaThenImad, unsigned, x = __float_as_uint(__uint_as_float(x) * 1.5f), x = x * x + y);
OPERATION(Hfma2, unsigned, asm("fma.rn.f16x2 %0, %0, %0, %1;" : "+r"(x) : "r"(y)));
OPERATION(Dfma, double, x = fma(x, x, y));
OPERATION(Mufu, float, asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x)));
OPERATION(Popc, unsigned, asm volatile("popc.b32 %0, %0;" : "+r"(x)));
OPERATION(FloatToInt, int, x = __float2int_rz(__int_as_float(x)));
OPERATION(FloatToDouble, float, x = __int_as_float(__double2hiint(x)));
OPERATION(Shuffle, unsigned, x = __shfl_sync(kFullWarp, x, x));
OPERATION(Redux, unsigned, x = __reduce_add_sync(kFullWarp, x ^ y));
OPERATION(Match, unsigned, x = __match_any_sync(kFullWarp, x));

template <class Operation, int Chains, int Warps>
__global__ void chain(int rounds, float* sink) {
  using Value = typename Operation::Value;
  Value x[Chains];
  for (int i = 0; i < Chains; ++i) x[i] = threadIdx.x * (i + 1);
  const Value y = threadIdx.x + rounds;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 128; ++i) Operation::step(x[i % Chains], y);
  }
  for (const Value value : x) keep(value, sink);
}

enum Matrix { kFp16, kFp16Small, kTf32, kInt8, kFp64 };

template <Matrix Type>
__device__ void multiply(float (&c)[4], double (&d)[2], unsigned a) {
#define SUMS "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
  if (Type == kFp16) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, "
        "{%0,%1,%2,%3};"
        : SUMS
        : "r"(a));
  } else if (Type == kFp16Small) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
        : SUMS
        : "r"(a));
  } else if (Type == kTf32) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, "
        "{%0,%1,%2,%3};"
        : SUMS
        : "r"(a));
  } else if (Type == kInt8) {
    int* n = reinterpret_cast<int*>(c);
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, "
        "{%0,%1,%2,%3};"
        : "+r"(n[0]), "+r"(n[1]), "+r"(n[2]), "+r"(n[3])
        : "r"(a));
  } else {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%2}, {%0,%1};"
        : "+d"(d[0]), "+d"(d[1])
        : "d"(__hiloint2double(a, a)));
  }
}

template <Matrix Type, int Chains, int Warps>
__global__ void matrix_chain(int rounds, float* sink) {
  float c[Chains][4];
  double d[Chains][2];
  for (int i = 0; i < Chains * 4; ++i) d[i / 4][i % 2] = c[i / 4][i % 4] = threadIdx.x + i;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 64; ++i) multiply<Type>(c[i % Chains], d[i % Chains], threadIdx.x);
  }
  for (int i = 0; i < Chains; ++i) keep(Type == kFp64 ? d[i][0] : c[i][0], sink);
}

__device__ void accumulate(float& sum, float a, float b) { sum = fmaf(a, b, sum); }

/// Three register sources in every FFMA, as in a GEMM: register banks and the reuse cache set the rate.
template <int Size, int Warps>
__global__ void outer_product(int rounds, float* data) {
  float a[Size], b[Size], c[Size * Size] = {};
  for (int i = 0; i < Size; ++i) a[i] = data[threadIdx.x + i], b[i] = data[threadIdx.x + i + 64];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 256; ++i) accumulate(c[i % (Size * Size)], a[i / Size % Size], b[i % Size]);
  }
  for (const float value : c) keep(value, data);
}

/// No source repeats, so every FFMA reads three registers from two banks.
template <int Warps>
__global__ void three_sources(int rounds, float* data) {
  float a[16], b[16], c[16] = {};
  for (int i = 0; i < 16; ++i) a[i] = data[threadIdx.x + i], b[i] = data[threadIdx.x + i + 64];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 256; ++i) accumulate(c[i % 16], a[i % 16], b[i % 16]);
  }
  for (const float value : c) keep(value, data);
}

template <class... Operations>
void run(float* sink) {
  ((chain<Operations, 1, 1><<<1, 32>>>(100, sink), chain<Operations, 4, 16><<<1, 512>>>(50, sink)), ...);
}

template <Matrix... Types>
void run_matrix(float* sink) {
  ((matrix_chain<Types, 1, 1><<<1, 32>>>(50, sink), matrix_chain<Types, 4, 16><<<1, 512>>>(50, sink)), ...);
}

int main() {
  DeviceArray<float> sink(1024);
  run<Ffma, Imad, ImadWide, Shift, FfmaThenShift, FfmaThenImad, Hfma2, Dfma, Mufu, Popc, FloatToInt,
      FloatToDouble, Shuffle, Redux, Match>(sink);
  run_matrix<kFp16, kFp16Small, kTf32, kInt8, kFp64>(sink);
  outer_product<8, 4><<<1, 128>>>(200, sink);
  outer_product<8, 16><<<1, 512>>>(100, sink);
  three_sources<4><<<1, 128>>>(200, sink);
  three_sources<16><<<1, 512>>>(100, sink);
  run<ImadHigh, ImadWideOnly>(sink);
  chain<ImadWideOnly, 4, 1><<<1, 32>>>(100, sink);
  finish();
}
