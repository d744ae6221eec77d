// Matrix transpose with scattered stores, then through shared memory with and without bank conflicts.
// Family: basic
#include "harness.cuh"

constexpr int kTile = 32;
constexpr int kBlockRows = 8;

__global__ void transpose_naive(int rows, int columns, const float* in, float* out) {
  const int column = blockIdx.x * kTile + threadIdx.x;
  const int row = blockIdx.y * kTile + threadIdx.y;
  for (int i = 0; i < kTile; i += kBlockRows) out[column * rows + row + i] = in[(row + i) * columns + column];
}

template <int kPadding>
__global__ void transpose_tiled(int rows, int columns, const float* in, float* out) {
  __shared__ float tile[kTile][kTile + kPadding];
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int i = 0; i < kTile; i += kBlockRows) tile[y + i][x] = in[(top + y + i) * columns + left + x];
  __syncthreads();
  for (int i = 0; i < kTile; i += kBlockRows) out[(left + y + i) * rows + top + x] = tile[x][y + i];
}

int main() {
  const int rows = 2048, columns = 2560;
  const auto in = Random().reals(rows * columns, -1, 1);
  DeviceArray<float> device_in(in);

  for (auto kernel : {transpose_naive, transpose_tiled<0>, transpose_tiled<1>}) {
    DeviceArray<float> out(in.size());
    kernel<<<dim3(columns / kTile, rows / kTile), dim3(kTile, kBlockRows)>>>(rows, columns, device_in, out);
    check("transpose", out, [&](int i) { return in[i % rows * columns + i / rows]; });
  }
}
