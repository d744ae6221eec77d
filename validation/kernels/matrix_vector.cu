// A double-precision matrix times a vector, plain and transposed.
// Family: scientific
#include "harness.cuh"

constexpr int kRows = 1024, kColumns = 4096, kSlices = 16;

__global__ void times_vector(const double* matrix, const double* x, double* y) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  double sum = 0;
  for (int column = threadIdx.x; column < kColumns; column += 32)
    sum += matrix[row * kColumns + column] * x[column];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(kFullWarp, sum, distance);
  if (threadIdx.x == 0) y[row] = sum;
}

__global__ void transposed_times_vector(const double* matrix, const double* x, double* y) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0;
  for (int row = blockIdx.y; row < kRows; row += kSlices) sum += matrix[row * kColumns + column] * x[row];
  atomicAdd(y + column, sum);
}

int main() {
  Random random;
  const auto matrix = random.integers<double>(kRows * kColumns, -9, 9);
  const auto x = random.integers<double>(kColumns, -9, 9);
  DeviceArray<double> device_matrix(matrix), device_x(x), rows(kRows), columns(kColumns);
  const auto dot = [&](int first, int step, int count) {
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += matrix[first + i * step] * x[i];
    return sum;
  };

  times_vector<<<kRows / 4, dim3(32, 4)>>>(device_matrix, device_x, rows);
  check("times_vector", rows, [&](int row) { return dot(row * kColumns, 1, kColumns); });
  transposed_times_vector<<<dim3(kColumns / 128, kSlices), 128>>>(device_matrix, device_x, columns);
  check("transposed_times_vector", columns, [&](int column) { return dot(column, kColumns, kRows); });
}
