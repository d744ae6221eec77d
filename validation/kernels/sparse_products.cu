// A sparse matrix in ELLPACK form times a vector, and a matrix of sparse rows times a dense one.
// Family: graph
#include "harness.cuh"

constexpr int kRows = 1 << 17, kSlots = 20, kWideRows = 4096, kEach = 48, kColumns = 128;

__host__ __device__ float ell_row(const int* columns, const float* values, const float* x, int row) {
  float sum = 0;
  for (int i = row; i < kSlots * kRows; i += kRows) {
    if (columns[i] >= 0) sum += values[i] * x[columns[i]];
  }
  return sum;
}

__global__ void ell_times_vector(const int* columns, const float* values, const float* x, float* y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  y[row] = ell_row(columns, values, x, row);
}

/// A warp for each row. Its lanes fetch the row's entries, and hand them round.
__global__ void sparse_times_dense(const int* columns, const float* values, const float4* dense,
                                   float4* out) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float4 sum{};
  for (int first = 0; first < kEach; first += 16) {
    const int column = columns[row * kEach + first + lane % 16];
    const float value = values[row * kEach + first + lane % 16];
    for (int i = 0; i < 16; ++i) {
      const float4 part = dense[__shfl_sync(kFullWarp, column, i) * 32 + lane];
      const float weight = __shfl_sync(kFullWarp, value, i);
      sum = {sum.x + weight * part.x, sum.y + weight * part.y, sum.z + weight * part.z,
             sum.w + weight * part.w};
    }
  }
  out[row * 32 + lane] = sum;
}

int main() {
  Random random;
  std::vector<int> banded(kSlots * kRows);
  for (int i = 0; i < kSlots * kRows; ++i)
    banded[i] = random.below(8) == 0 ? -1 : (i + i / kRows * 300 + random.below(40)) % kRows;
  const auto values = random.integers<float>(banded.size(), -4, 4);
  const auto dense = random.integers<float>(2 * kWideRows * kColumns, -4, 4);
  const auto scattered = random.integers<int>(kWideRows * kEach, 0, 2 * kWideRows - 1);
  DeviceArray<int> device_banded(banded), device_scattered(scattered);
  DeviceArray<float> device_values(values), device_dense(dense), y(kRows), out(kWideRows * kColumns);

  ell_times_vector<<<kRows / 256, 256>>>(device_banded, device_values, device_dense, y);
  check("ell_times_vector", y,
        [&](int row) { return ell_row(banded.data(), values.data(), dense.data(), row); });

  sparse_times_dense<<<kWideRows / 4, 128>>>(device_scattered, device_values, device_dense.as<float4>(),
                                             out.as<float4>());
  check("sparse_times_dense", out, [&](int i) {
    float sum = 0;
    for (int entry = i / kColumns * kEach; entry < (i / kColumns + 1) * kEach; ++entry)
      sum += values[entry] * dense[scattered[entry] * kColumns + i % kColumns];
    return sum;
  });
}
