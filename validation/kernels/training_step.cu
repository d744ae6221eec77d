// The cross-entropy loss of rows of logits, a block for each, and a step of the Adam optimiser.
// Family: inference
#include "harness.cuh"

constexpr int kRows = 512, kClasses = 8000, kThreads = 512;

__global__ void cross_entropy(const float* logits, const int* labels, float* losses) {
  __shared__ float sums[kThreads / 32];
  const float* row = logits + blockIdx.x * kClasses;
  float sum = 0;
  for (int i = threadIdx.x; i < kClasses; i += kThreads) sum += expf(row[i]);
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = warp_sum(threadIdx.x < kThreads / 32 ? sums[threadIdx.x] : 0);
  if (threadIdx.x == 0) losses[blockIdx.x] = logf(sum) - row[labels[blockIdx.x]];
}

__host__ __device__ float adam_change(float gradient, float& mean, float& variance) {
  mean = 0.9f * mean + 0.1f * gradient;
  variance = 0.999f * variance + 0.001f * gradient * gradient;
  return 0.01f * mean / (sqrtf(variance) + 1e-8f);
}

__global__ void adam(int n, const float* gradients, float* means, float* variances, float* weights) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    weights[i] -= adam_change(gradients[i], means[i], variances[i]);
}

int main() {
  Random random;
  const auto logits = random.reals(kRows * kClasses, -4, 4);
  const auto labels = random.integers<int>(kRows, 0, kClasses - 1);
  DeviceArray<float> device_logits(logits), losses(kRows);
  DeviceArray<int> device_labels(labels);
  cross_entropy<<<kRows, kThreads>>>(device_logits, device_labels, losses);
  check(
      "cross_entropy", losses,
      [&](int row) {
        double sum = 0;
        for (int i = 0; i < kClasses; ++i) sum += std::exp(logits[row * kClasses + i]);
        return std::log(sum) - logits[row * kClasses + labels[row]];
      },
      1e-4);

  const int n = 2'000'000;
  auto gradients = random.reals(n, -1, 1), means = random.reals(n, -1, 1),
       variances = random.reals(n, 0.1f, 1);
  DeviceArray<float> device_gradients(gradients), device_means(means), device_variances(variances),
      weights(n);
  adam<<<1024, 256>>>(n, device_gradients, device_means, device_variances, weights);
  check("adam", weights, [&](int i) { return -adam_change(gradients[i], means[i], variances[i]); }, 1e-5);
}
