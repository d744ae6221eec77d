// Chains of the library's functions, whose code branches round rare cases, and of small divergent steps.
#include "microbench.cuh"

#define STEP(Name, Type, expression)                                     \
  struct Name {                                                          \
    using Value = Type;                                                  \
    __device__ static Type step(Type x, Type one) { return expression; } \
  }

__device__ int in_odd_lanes(int x, int one) { return threadIdx.x & one ? x % (one + 2000) + __popc(x) : x; }

__device__ int in_ragged_loop(int x, int one) {
#pragma unroll 1
  for (int i = 0; i < int(threadIdx.x % 4) + one; ++i) x = x * 3 + i;
  return x;
}

STEP(Divide, float, one / x + 1);
STEP(Root, float, sqrtf(x) + one);
STEP(Exponential, float, expf(-x) + one);
STEP(Logarithm, float, logf(x) + one + 1);
STEP(Sine, float, sinf(x) + one);
STEP(Power, float, powf(x, 0.5f * one) + 1);
STEP(Tanh, float, tanhf(x) + one);
STEP(Erf, float, erff(x) + one);
STEP(DivideDoubles, double, one / x + 1);
STEP(ExponentialOfDouble, double, exp(-x) + one);
STEP(DivideIntegers, int, 1000003 / (x | 1) + one);
STEP(Remainder, unsigned, (x * 7 + 3) % 1009u + one);
STEP(MultiplyLongs, unsigned long long, 6364136223846793005ull * x + one);
STEP(Truncate, float, float(int(x) ^ 1) + one);
STEP(HalfWarp, int, in_odd_lanes(x, one) + one);
STEP(Ragged, int, in_ragged_loop(x, one));

template <class Step, int Warps>
__global__ void __launch_bounds__(1024) chain(int steps, float one, float* sink) {
  using Value = typename Step::Value;
  Value x = Value(one + 1) + threadIdx.y;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < 4; ++i) x = Step::step(x, Value(one));
  }
  keep(x, sink);
}

template <class... Steps>
void run(float* sink) {
  ((chain<Steps, 1><<<1, 32>>>(256, 1, sink), chain<Steps, 32><<<1, 1024>>>(64, 1, sink)), ...);
}

int main() {
  DeviceArray<float> sink(1);
  run<Divide, Root, Exponential, Logarithm, Sine, Power, Tanh, Erf, DivideDoubles, ExponentialOfDouble,
      DivideIntegers, Remainder, MultiplyLongs, Truncate, HalfWarp, Ragged>(sink);
  finish();
}
