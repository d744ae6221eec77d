// Dense algebra in FP64: a step of Gaussian elimination, and the products of all pairs of a few columns.
// Family: scientific
// Held out: written and measured after the last change to the model
#include "harness.cuh"

constexpr int kOrder = 1536, kColumns = 96, kRows = 1024;

__global__ void eliminate(double* matrix, int pivot) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row <= pivot || column <= pivot) return;
  const double factor = matrix[row * kOrder + pivot] / matrix[pivot * kOrder + pivot];
  matrix[row * kOrder + column] -= factor * matrix[pivot * kOrder + column];
}

/// A warp for each pair.
__global__ void gram_matrix(const double* columns, double* products) {
  const int pair = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const double *a = columns + pair / kColumns * kRows, *b = columns + pair % kColumns * kRows;
  double sum = 0;
  for (int i = threadIdx.x % 32; i < kRows; i += 32) sum += a[i] * b[i];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(kFullWarp, sum, offset);
  if (threadIdx.x % 32 == 0) products[pair] = sum;
}

int main() {
  const auto matrix = Random().reals<double>(kOrder * kOrder, 1, 2);
  DeviceArray<double> device_matrix(matrix), products(kColumns * kColumns);

  gram_matrix<<<kColumns * kColumns / 8, 256>>>(device_matrix, products);
  const auto product = [&](int pair) {
    double sum = 0;
    for (int i = 0; i < kRows; ++i)
      sum += matrix[pair / kColumns * kRows + i] * matrix[pair % kColumns * kRows + i];
    return sum;
  };
  check("gram_matrix", products, product, 1e-12);

  eliminate<<<dim3(kOrder / 32, kOrder / 8), dim3(32, 8)>>>(device_matrix, 0);
  const auto reduced = [&](int i) {
    const int column = i % kOrder;
    return i < kOrder || column == 0 ? matrix[i]
                                     : matrix[i] - matrix[i - column] / matrix[0] * matrix[column];
  };
  check("eliminate", device_matrix, reduced, 1e-12);
}
