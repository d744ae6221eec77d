// A sparse matrix times a vector, with a thread for each row and with a group of eight for each row.
// Family: graph
#include "graph.cuh"

template <int kGroup>
__global__ void spmv(const int* offsets, const int* columns, const float* values, const float* x, float* y) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / kGroup, member = thread % kGroup;
  float sum = 0;
  for (int i = offsets[row] + member; i < offsets[row + 1]; i += kGroup) sum += values[i] * x[columns[i]];
  for (int offset = kGroup / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(kFullWarp, sum, offset);
  if (member == 0) y[row] = sum;
}

int main() {
  const int rows = 1 << 16;
  const Graph matrix(rows, 24);
  Random random;
  const auto values = random.integers<float>(matrix.targets.size(), -9, 9);
  const auto x = random.integers<float>(rows, -9, 9);
  DeviceArray<int> offsets(matrix.offsets), columns(matrix.targets);
  DeviceArray<float> device_values(values), device_x(x), by_thread(rows), by_group(rows);
  const auto expected = [&](int row) {
    float sum = 0;
    for (int i = matrix.offsets[row]; i < matrix.offsets[row + 1]; ++i)
      sum += values[i] * x[matrix.targets[i]];
    return sum;
  };

  spmv<1><<<rows / 128, 128>>>(offsets, columns, device_values, device_x, by_thread);
  check("spmv by thread", by_thread, expected);
  spmv<8><<<rows * 8 / 256, 256>>>(offsets, columns, device_values, device_x, by_group);
  check("spmv by group", by_group, expected);
}
