// A recommender's embedding layer: each warp sums 512-byte rows picked from a large table, some often.
// Family: inference
#include "harness.cuh"

constexpr int kWidth = 128;

__global__ void embedding_bag(const int* offsets, const int* rows, const float4* table, float4* sums) {
  const int bag = blockIdx.x * blockDim.y + threadIdx.y;
  float4 sum = {};
  for (int i = offsets[bag]; i < offsets[bag + 1]; ++i) {
    const float4 part = __ldg(&table[rows[i] * (kWidth / 4) + threadIdx.x]);
    sum = {sum.x + part.x, sum.y + part.y, sum.z + part.z, sum.w + part.w};
  }
  sums[bag * (kWidth / 4) + threadIdx.x] = sum;
}

int main() {
  const int table_rows = 100'000, bags = 6144;
  Random random;
  const auto table = random.integers<float>(table_rows * kWidth, -100, 100);
  std::vector<int> offsets{0}, rows;
  for (int bag = 0; bag < bags; ++bag) {
    for (int i = random.below(40); i >= 0; --i)
      rows.push_back(random.below(random.below(3) ? table_rows : 500));
    offsets.push_back(rows.size());
  }
  DeviceArray<int> device_offsets(offsets), device_rows(rows);
  DeviceArray<float> device_table(table), sums(bags * kWidth);

  embedding_bag<<<bags / 8, dim3(32, 8)>>>(device_offsets, device_rows, device_table.as<float4>(),
                                           sums.as<float4>());
  check("embedding_bag", sums, [&](int i) {
    float sum = 0;
    for (int j = offsets[i / kWidth]; j < offsets[i / kWidth + 1]; ++j)
      sum += table[rows[j] * kWidth + i % kWidth];
    return sum;
  });
}
