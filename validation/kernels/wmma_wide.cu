// Matrix products in TF32 and FP64 on Tensor Cores, with fragments loaded straight from global memory.
// Family: scientific
#include <mma.h>

#include "harness.cuh"

namespace wmma = nvcuda::wmma;

/// Each warp makes 2 x 2 fragments of `kSide` x `kSide`, `kDepth` terms at a time. `b` is stored by columns.
template <class T, class Operand, int kSide, int kDepth>
__global__ void wmma_wide(int n, const T* a, const T* b, T* c) {
  const int row = (blockIdx.y * blockDim.y + threadIdx.y) * 2 * kSide, column = blockIdx.x * 2 * kSide;
  wmma::fragment<wmma::accumulator, kSide, kSide, kDepth, T> sums[2][2];
  for (int i = 0; i < 4; ++i) wmma::fill_fragment(sums[i / 2][i % 2], T(0));

  for (int k = 0; k < n; k += kDepth) {
    wmma::fragment<wmma::matrix_a, kSide, kSide, kDepth, Operand, wmma::row_major> a_parts[2];
    wmma::fragment<wmma::matrix_b, kSide, kSide, kDepth, Operand, wmma::col_major> b_parts[2];
    for (int i = 0; i < 2; ++i) {
      wmma::load_matrix_sync(a_parts[i], a + (row + kSide * i) * n + k, n);
      wmma::load_matrix_sync(b_parts[i], b + (column + kSide * i) * n + k, n);
    }
    for (int i = 0; i < 2; ++i) {
      for (int j = 0; j < 2; ++j) wmma::mma_sync(sums[i][j], a_parts[i], b_parts[j], sums[i][j]);
    }
  }

  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) {
      wmma::store_matrix_sync(c + (row + kSide * i) * n + column + kSide * j, sums[i][j], n,
                              wmma::mem_row_major);
    }
  }
}

template <class T, class Operand, int kSide, int kDepth>
void multiply(const char* what, int n) {
  Random random;
  const auto a = random.integers<T>(n * n, -8, 8);
  const auto b = random.integers<T>(n * n, -8, 8);
  DeviceArray<T> device_a(a), device_b(transposed(b, n, n)), c(n * n);
  const int tiles = n / (2 * kSide);
  wmma_wide<T, Operand, kSide, kDepth><<<dim3(tiles, tiles / 4), dim3(32, 4)>>>(n, device_a, device_b, c);
  check_product(what, a, b, c, n, n, n);
}

int main() {
  multiply<float, wmma::precision::tf32, 16, 8>("tf32", 512);
  multiply<double, double, 8, 4>("fp64", 448);
}
