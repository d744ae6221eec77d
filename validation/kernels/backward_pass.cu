// Gradients of two layers: a bias, which sums columns, and an embedding, which scatters rows by atomics.
// Family: inference
#include "harness.cuh"

constexpr int kTokens = 4096, kWidth = 1024, kVocabulary = 2000, kRowsEach = 128;

__global__ void bias_gradient(const float* gradients, float* sums) {
  __shared__ float partial[8][33];
  const int column = blockIdx.x * 32 + threadIdx.x;
  float sum = 0;
  for (int row = threadIdx.y; row < kRowsEach; row += 8)
    sum += gradients[(blockIdx.y * kRowsEach + row) * kWidth + column];
  partial[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y != 0) return;
  for (int row = 1; row < 8; ++row) sum += partial[row][threadIdx.x];
  atomicAdd(&sums[column], sum);
}

__global__ void embedding_gradient(const int* tokens, const float* gradients, float* table) {
  float* row = table + tokens[blockIdx.x] * kWidth;
  for (int i = threadIdx.x; i < kWidth; i += blockDim.x)
    atomicAdd(&row[i], gradients[blockIdx.x * kWidth + i]);
}

int main() {
  Random random;
  const auto gradients = random.integers<float>(kTokens * kWidth, -20, 20);
  std::vector<int> tokens(kTokens);
  for (int& token : tokens) token = random.below(1 + random.below(kVocabulary));
  DeviceArray<float> device_gradients(gradients), sums(kWidth), table(kVocabulary * kWidth);
  DeviceArray<int> device_tokens(tokens);

  bias_gradient<<<dim3(kWidth / 32, kTokens / kRowsEach), dim3(32, 8)>>>(device_gradients, sums);
  embedding_gradient<<<kTokens, 256>>>(device_tokens, device_gradients, table);
  std::vector<float> expected_sums(kWidth), expected_table(kVocabulary * kWidth);
  for (int i = 0; i < kTokens * kWidth; ++i) {
    expected_sums[i % kWidth] += gradients[i];
    expected_table[tokens[i / kWidth] * kWidth + i % kWidth] += gradients[i];
  }
  check("bias_gradient", sums, expected_sums);
  check("embedding_gradient", table, expected_table);
}
