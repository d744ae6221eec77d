// What instructions of different pipes take from each other: issue slots, register ports and lanes.
#include "microbench.cuh"

#define OPERATION(Name, ...)                                                                         \
  struct Name {                                                                                      \
    static __device__ void step(unsigned& x, unsigned& z, unsigned y) { asm volatile(__VA_ARGS__); } \
  }

OPERATION(Ffma,
          "{.reg .f32 a, b; mov.b32 a, %0; mov.b32 b, %1; fma.rn.f32 a, a, b, 1.0; mov.b32 %0, a;}" : "+r"(
              x) : "r"(y));
OPERATION(Imad, "mad.lo.u32 %0, %0, %0, 77;" : "+r"(x));
OPERATION(Wide, "{.reg .b64 w; mul.wide.u32 w, %0, %1; mov.b64 {%0, %1}, w;}" : "+r"(x), "+r"(z));
OPERATION(High, "mul.hi.u32 %0, %0, 0xd256d193;" : "+r"(x));
OPERATION(Shift, "shf.l.wrap.b32 %0, %0, %0, 5;" : "+r"(x));
OPERATION(Mufu, "{.reg .f32 a; mov.b32 a, %0; ex2.approx.ftz.f32 a, a; mov.b32 %0, a;}" : "+r"(x));
OPERATION(Half, "fma.rn.f16x2 %0, %0, %0, %0;" : "+r"(x));
OPERATION(Load, "ld.volatile.shared.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(z) : "r"(1024));
OPERATION(Store, "st.volatile.shared.u32 [%0], %1;" ::"r"(1024 + threadIdx.x * 4), "r"(x));

/// One `First` and then `Count` of `Second`, again and again, each kind in four independent chains.
template <class First, class Second, int Count, int Warps>
__global__ void mix(int rounds, float* sink) {
  unsigned x[8], z[8];
  for (int i = 0; i < 8; ++i) x[i] = threadIdx.x * (i + 1), z[i] = threadIdx.x + i;
  const unsigned y = threadIdx.x + rounds;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      First::step(x[i % 4], z[i % 4], y);
      for (int j = i * Count; j < (i + 1) * Count; ++j) Second::step(x[4 + j % 4], z[4 + j % 4], y);
    }
  }
  for (int i = 0; i < 8; ++i) keep(x[i] + z[i], sink);
}

template <class... Firsts>
void run(float* sink) {
  ((mix<Firsts, Ffma, 6, 16><<<1, 512, 4096>>>(100, sink),
    mix<Firsts, Ffma, 6, 4><<<1, 128, 4096>>>(300, sink),
    mix<Firsts, Shift, 3, 16><<<1, 512, 4096>>>(100, sink),
    mix<Firsts, Imad, 1, 16><<<1, 512, 4096>>>(200, sink)),
   ...);
}

int main() {
  DeviceArray<float> sink(1);
  run<Wide, High, Mufu, Half, Load, Store>(sink);
  finish();
}
