// The kernels of the speed benchmarks. Each fills an A100, and is short because Accel-Sim must run it too.
// Usage: kernels NAME [GRID_TIMES LOOP_TIMES]
#include <cuda_fp16.h>
#include <mma.h>

#include <string>

#include "../validation/kernels/harness.cuh"

namespace wmma = nvcuda::wmma;

constexpr int kThreads = 256;
constexpr int kWave = 108 * 8;  // blocks of that size on an A100

__device__ int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void fma_chains(int rounds, float factor, float* out) {
  float sums[4] = {1, 2, 3, float(threadIdx.x)};
#pragma unroll 8
  for (int round = 0; round < rounds; ++round) {
    for (float& sum : sums) sum = fmaf(sum, factor, 1);
  }
  out[thread_number()] = sums[0] + sums[1] + sums[2] + sums[3];
}

__global__ void transcendental(int rounds, float* out) {
  float x = 1 + threadIdx.x;
  for (int round = 0; round < rounds; ++round) x = __expf(__sinf(x)) + rsqrtf(x + 1) + __logf(x + 2);
  out[thread_number()] = x;
}

__global__ void sgemm_tiled(int n, int k, const float* a, const float* b, float* c) {
  __shared__ float a_tile[16][16], b_tile[16][16];
  const int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int first = 0; first < k; first += 16) {
    a_tile[y][x] = a[row * k + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int i = 0; i < 16; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void reduction(const int* in, int* block_sums) {
  __shared__ int partial[kThreads];
  partial[threadIdx.x] = in[thread_number()];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) block_sums[blockIdx.x] = partial[0];
}

// Four warps make a tile of 32 x 32, from 64 terms at a time.
__global__ void tensor_gemm(int n, int k, const half* a, const half* b, float* c) {
  __shared__ __align__(32) half tiles[2][32][72];
  const int top = blockIdx.y * 32, left = blockIdx.x * 32, warp = threadIdx.x / 32;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int first = 0; first < k; first += 64) {
    for (int row = threadIdx.x / 8, column = threadIdx.x % 8 * 8, i = 0; i < 2; ++i, row += 16) {
      *reinterpret_cast<uint4*>(&tiles[0][row][column]) =
          *reinterpret_cast<const uint4*>(a + (top + row) * k + first + column);
      *reinterpret_cast<uint4*>(&tiles[1][row][column]) =
          *reinterpret_cast<const uint4*>(b + (left + row) * k + first + column);
    }
    __syncthreads();
    for (int i = 0; i < 64; i += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part;
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b_part;
      wmma::load_matrix_sync(a_part, &tiles[0][warp / 2 * 16][i], 72);
      wmma::load_matrix_sync(b_part, &tiles[1][warp % 2 * 16][i], 72);
      wmma::mma_sync(sum, a_part, b_part, sum);
    }
    __syncthreads();
  }
  wmma::store_matrix_sync(c + (top + warp / 2 * 16) * n + left + warp % 2 * 16, sum, n, wmma::mem_row_major);
}

__global__ void saxpy(float a, const float* x, float* y) { y[thread_number()] += a * x[thread_number()]; }

__global__ void gather(const int* indices, const float* table, float* out) {
  out[thread_number()] = table[indices[thread_number()]];
}

// Lanes take different sides of a branch, and leave its loops at different times.
__global__ void divergence(int rounds, unsigned* out) {
  unsigned state = thread_number() * 2654435761u;
  for (int round = 0; round < rounds; ++round) {
    if (state >> 31) {
#pragma unroll 1
      for (unsigned left = state >> 8 & 3; left > 0; --left) state = state * 1664525 + 1013904223;
    } else {
      do state = state * 22695477 + 1;
      while (state >> 30 == 3);
    }
  }
  out[thread_number()] = state;
}

// Its data is the same at any grid and length, so that only the simulator's own memory can grow.
__global__ void mixed(int rounds, unsigned mask, const float* in, float* out) {
  __shared__ float tile[kThreads];
  float sum = 0;
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = in[(thread_number() + round * 4099 * 32) & mask];
    __syncthreads();
    for (int i = 0; i < 8; ++i) sum = fmaf(tile[(threadIdx.x + 9 * i) % kThreads], sum, 1);
    __syncthreads();
  }
  if (sum < 0) *out = sum;
}

int main(int argc, char** argv) {
  require(argc == 2 || argc == 4, "usage: kernels NAME [GRID_TIMES LOOP_TIMES]");
  const std::string name = argv[1];
  const int grids = argc == 4 ? std::atoi(argv[2]) : 1, loops = argc == 4 ? std::atoi(argv[3]) : 1;
  const int blocks = kWave * grids, n = blocks * kThreads;
  using Floats = DeviceArray<float>;

  if (name == "fma_chains") {
    fma_chains<<<blocks, kThreads>>>(24 * loops, 0.5f, Floats(n));
  } else if (name == "transcendental") {
    transcendental<<<blocks, kThreads>>>(4 * loops, Floats(n));
  } else if (name == "sgemm_tiled") {
    const int rows = 27 * 16 * grids, columns = 32 * 16, k = 16 * loops;
    sgemm_tiled<<<dim3(32, 27 * grids), dim3(16, 16)>>>(columns, k, Floats(rows * k), Floats(k * columns),
                                                        Floats(n));
  } else if (name == "reduction") {
    reduction<<<blocks, kThreads>>>(DeviceArray<int>(n), DeviceArray<int>(blocks));
  } else if (name == "tensor_gemm") {
    const int rows = 27 * 32 * grids, columns = 16 * 32, k = 64 * loops;
    tensor_gemm<<<dim3(16, 27 * grids), 128>>>(columns, k, DeviceArray<half>(rows * k),
                                               DeviceArray<half>(columns * k), Floats(rows * columns));
  } else if (name == "saxpy") {
    saxpy<<<2 * blocks, kThreads>>>(2, Floats(2 * n), Floats(2 * n));
  } else if (name == "gather") {
    gather<<<blocks / 2, kThreads>>>(DeviceArray<int>(Random().integers<int>(n, 0, 1 << 20)),
                                     Floats((1 << 20) + 1), Floats(n));
  } else if (name == "divergence") {
    divergence<<<blocks, kThreads>>>(2 * loops, DeviceArray<unsigned>(n));
  } else {
    require(name == "mixed", "there is no such kernel");
    mixed<<<blocks, kThreads>>>(4 * loops, (1 << 20) - 1, Floats(1 << 20), Floats(1));
  }
  cuda_check(cudaDeviceSynchronize());
}
