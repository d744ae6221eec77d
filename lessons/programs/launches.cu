// Three small element-wise steps for each of four requests: launched one by one, fused, batched, and both.
#include "../../validation/kernels/harness.cuh"

constexpr int kRequests = 4, kElements = 16384, kThreads = 256;

enum Steps { kScale = 1, kShift = 2, kClip = 4, kAll = 7 };

template <Steps kSteps>
__global__ void apply(float* data) {
  float& element = data[blockIdx.x * blockDim.x + threadIdx.x];
  float value = element;
  if (kSteps & kScale) value *= 2;
  if (kSteps & kShift) value += 3;
  if (kSteps & kClip) value = fmaxf(value, 0);
  element = value;
}

int main() {
  const auto in = Random().integers<float>(kRequests * kElements, -9, 9);
  for (const int batch : {1, kRequests}) {
    for (const bool fused : {false, true}) {
      DeviceArray<float> data(in);
      const int blocks = batch * kElements / kThreads;
      for (int request = 0; request < kRequests; request += batch) {
        float* own = data.data() + request * kElements;
        if (fused) {
          apply<kAll><<<blocks, kThreads>>>(own);
        } else {
          apply<kScale><<<blocks, kThreads>>>(own);
          apply<kShift><<<blocks, kThreads>>>(own);
          apply<kClip><<<blocks, kThreads>>>(own);
        }
      }
      check("apply", data, [&](int i) { return std::fmax(2 * in[i] + 3, 0); });
    }
  }
}
