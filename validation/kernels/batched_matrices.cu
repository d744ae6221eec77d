// Many small matrices: products on Tensor Cores from shared memory, and LU factors by shuffles.
// Family: scientific
#include <mma.h>

#include "harness.cuh"

namespace wmma = nvcuda::wmma;

constexpr int kSide = 64, kOrder = 16;

/// Each of four warps makes a quarter of the rows.
__global__ void small_products(const int4* a, const int4* b, float* c) {
  __shared__ __align__(32) half tiles[2][kSide][kSide + 8];
  for (int i = threadIdx.x; i < kSide * kSide / 8; i += blockDim.x) {
    reinterpret_cast<int4&>(tiles[0][i / 8][i % 8 * 8]) = a[blockIdx.x * kSide * kSide / 8 + i];
    reinterpret_cast<int4&>(tiles[1][i / 8][i % 8 * 8]) = b[blockIdx.x * kSide * kSide / 8 + i];
  }
  __syncthreads();
  const int row = threadIdx.x / 32 * 16;
  for (int column = 0; column < kSide; column += 16) {
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0);
    for (int k = 0; k < kSide; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
      wmma::load_matrix_sync(left, &tiles[0][row][k], kSide + 8);
      wmma::load_matrix_sync(right, &tiles[1][k][column], kSide + 8);
      wmma::mma_sync(sum, left, right, sum);
    }
    wmma::store_matrix_sync(c + (blockIdx.x * kSide + row) * kSide + column, sum, kSide, wmma::mem_row_major);
  }
}

/// Without pivoting. A matrix is stored by columns, and each lane holds one of its rows.
__global__ void factorise(float* matrices) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x, own = thread % kOrder;
  float* first = matrices + thread / kOrder * kOrder * kOrder + own;
  float row[kOrder];
  for (int j = 0; j < kOrder; ++j) row[j] = first[j * kOrder];
#pragma unroll
  for (int k = 0; k < kOrder; ++k) {
    const float factor = row[k] / __shfl_sync(kFullWarp, row[k], k, kOrder);
    if (own > k) row[k] = factor;
#pragma unroll
    for (int j = k + 1; j < kOrder; ++j) {
      const float above = __shfl_sync(kFullWarp, row[j], k, kOrder);
      if (own > k) row[j] -= factor * above;
    }
  }
  for (int j = 0; j < kOrder; ++j) first[j * kOrder] = row[j];
}

int main() {
  Random random;
  const int products = 1024, area = kSide * kSide;
  const auto a = random.integers<std::int8_t>(products * area, -4, 4),
             b = random.integers<std::int8_t>(products * area, -4, 4);
  DeviceArray<half> device_a(converted<half>(a)), device_b(converted<half>(b));
  DeviceArray<float> c(products * area);
  small_products<<<products, 128>>>(device_a.as<int4>(), device_b.as<int4>(), c);
  check("small_products", c, [&](int i) {
    int sum = 0;
    for (int k = 0; k < kSide; ++k) sum += a[i - i % kSide + k] * b[i - i % area + k * kSide + i % kSide];
    return sum;
  });

  const int count = 16384;
  auto matrices = random.reals(count * kOrder * kOrder, -1, 1);
  for (int i = 0; i < count * kOrder; ++i) matrices[i * kOrder + i % kOrder] += kOrder;
  DeviceArray<float> factors(matrices);
  factorise<<<count * kOrder / 128, 128>>>(factors);
  for (int matrix = 0; matrix < count; ++matrix) {
    const auto at = [&](int i, int j) -> float& { return matrices[(matrix * kOrder + j) * kOrder + i]; };
    for (int k = 0; k < kOrder; ++k) {
      for (int i = k + 1; i < kOrder; ++i) {
        at(i, k) /= at(k, k);
        for (int j = k + 1; j < kOrder; ++j) at(i, j) -= at(i, k) * at(k, j);
      }
    }
  }
  check("factorise", factors, matrices, 1e-4);
}
