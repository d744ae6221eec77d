// Sound: a filter of 64 taps from shared memory, and a Walsh-Hadamard transform of each frame.
// Family: scientific
#include "harness.cuh"

constexpr int kSamples = 1 << 20, kTaps = 64, kThreads = 256, kFrame = 1024;

__constant__ float taps[kTaps];

__global__ void filter(const float* in, float* out) {
  __shared__ float window[kThreads + kTaps];
  const int first = blockIdx.x * kThreads;
  for (int i = threadIdx.x; i < kThreads + kTaps; i += kThreads) window[i] = in[first + i];
  __syncthreads();
  float sum = 0;
  for (int tap = 0; tap < kTaps; ++tap) sum += taps[tap] * window[threadIdx.x + tap];
  out[first + threadIdx.x] = sum;
}

__host__ __device__ void butterfly(float* frame, int pair, int distance) {
  const int low = 2 * pair - (pair & (distance - 1));
  const float a = frame[low], b = frame[low + distance];
  frame[low] = a + b;
  frame[low + distance] = a - b;
}

__global__ void hadamard(float* frames) {
  __shared__ float frame[kFrame];
  for (int i = threadIdx.x; i < kFrame; i += kThreads) frame[i] = frames[blockIdx.x * kFrame + i];
  for (int distance = 1; distance < kFrame; distance *= 2) {
    __syncthreads();
    for (int pair = threadIdx.x; pair < kFrame / 2; pair += kThreads) butterfly(frame, pair, distance);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < kFrame; i += kThreads) frames[blockIdx.x * kFrame + i] = frame[i];
}

int main() {
  Random random;
  const auto in = random.integers<float>(kSamples + kTaps, -9, 9),
             weights = random.integers<float>(kTaps, -3, 3);
  cuda_check(cudaMemcpyToSymbol(taps, weights.data(), sizeof taps));
  DeviceArray<float> device_in(in), out(kSamples);

  filter<<<kSamples / kThreads, kThreads>>>(device_in, out);
  hadamard<<<kSamples / kFrame, kThreads>>>(out);
  std::vector<float> expected(kSamples);
  for (int i = 0; i < kSamples; ++i) {
    for (int tap = 0; tap < kTaps; ++tap) expected[i] += weights[tap] * in[i + tap];
  }
  for (int distance = 1; distance < kFrame; distance *= 2) {
    for (int pair = 0; pair < kSamples / 2; ++pair) butterfly(expected.data(), pair, distance);
  }
  check("signals", out, expected);
}
