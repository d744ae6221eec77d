// Element-wise layers on FP16: GELU computed in FP32, and SwiGLU in packed half arithmetic.
// Family: inference
#include <cuda_fp16.h>

#include "harness.cuh"

struct alignas(16) Eight {
  half2 pairs[4];
};

__host__ __device__ float gelu(float x) {
  return 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

__global__ void gelu_layer(const half2* in, half2* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float2 x = __half22float2(in[i]);
  out[i] = __floats2half2_rn(gelu(x.x), gelu(x.y));
}

__global__ void swiglu_layer(const Eight* gates, const Eight* values, Eight* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Eight gate = gates[i];
  Eight value = values[i];
  for (int j = 0; j < 4; ++j) {
    value.pairs[j] *= gate.pairs[j] * h2rcp(__float2half2_rn(1) + h2exp(-gate.pairs[j]));
  }
  out[i] = value;
}

int main() {
  const int n = 6 << 20;
  Random random;
  const auto gates = random.reals<half>(n, -4, 4), values = random.reals<half>(n, -2, 2);
  DeviceArray<half> device_gates(gates), device_values(values), out(n);

  gelu_layer<<<n / 2 / 256, 256>>>(device_gates.as<half2>(), out.as<half2>());
  check("gelu_layer", out, [&](int i) { return gelu(gates[i]); }, 1e-3);
  swiglu_layer<<<n / 8 / 256, 256>>>(device_gates.as<Eight>(), device_values.as<Eight>(), out.as<Eight>());
  const auto swiglu = [&](int i) {
    return float(values[i]) * float(gates[i]) / (1 + std::exp(-float(gates[i])));
  };
  check("swiglu_layer", out, swiglu, 5e-3);
}
