// Attention's forward pass in the manner of FlashAttention-2 (Dao, 2023): mma.sync on tiles that cp.async
// double-buffers, with a running softmax that never leaves the registers.
// Family: inference
#include <cuda_pipeline_primitives.h>

#include "attention.cuh"
#include "tensor_core.cuh"

constexpr int kWidth = 64;  // of a head
constexpr int kTile = 64;   // queries for each block, and keys for each step
constexpr int kThreads = 128;
constexpr float kScale = 0.125f;

using Tile = half[kTile][kWidth + 8];

__device__ void start_copy(Tile& tile, const half* rows) {
  for (int first = 0; first < kTile; first += kThreads / 8) {
    const int row = first + threadIdx.x / 8, column = threadIdx.x % 8 * 8;
    __pipeline_memcpy_async(&tile[row][column], rows + row * kWidth + column, 16);
  }
}

__device__ unsigned pack(float low, float high) {
  const half2 pair = __floats2half2_rn(low, high);
  return reinterpret_cast<const unsigned&>(pair);
}

/// Turns one of the lane's two rows of scores into weights, and rescales what the row has gathered so far.
__device__ void soften(int row, float (&scores)[8][4], float (&sums)[8][4], float& largest, float& total) {
  constexpr float kToExponent = kScale * 1.44269504f;
  float top = largest;
  for (auto& part : scores) top = fmaxf(top, fmaxf(part[2 * row], part[2 * row + 1]));
  for (int offset : {1, 2}) top = fmaxf(top, __shfl_xor_sync(kFullWarp, top, offset));
  const float shrink = exp2f((largest - top) * kToExponent);
  largest = top;
  total *= shrink;
  for (int part = 0; part < 8; ++part) {
    for (int i = 2 * row; i < 2 * row + 2; ++i) {
      total += scores[part][i] = exp2f((scores[part][i] - top) * kToExponent);
      sums[part][i] *= shrink;
    }
  }
}

__global__ void __launch_bounds__(kThreads)
    flash_attention(int length, const half* queries, const half* keys, const half* values, half* out) {
  __shared__ __align__(16) Tile query_tile, key_tiles[2], value_tiles[2];
  const int lane = threadIdx.x % 32, warp_row = threadIdx.x / 32 * 16;
  const int head = blockIdx.y * length * kWidth, own = head + blockIdx.x * kTile * kWidth;
  const auto fetch = [&](int step) {
    start_copy(key_tiles[step % 2], keys + head + step * kTile * kWidth);
    start_copy(value_tiles[step % 2], values + head + step * kTile * kWidth);
    __pipeline_commit();
  };
  start_copy(query_tile, queries + own);
  fetch(0);

  float sums[8][4] = {}, largest[2] = {-INFINITY, -INFINITY}, totals[2] = {};
  for (int step = 0; step < length / kTile; ++step) {
    __pipeline_wait_prior(0);
    __syncthreads();
    if (step + 1 < length / kTile) fetch(step + 1);

    float scores[8][4] = {};
    unsigned a[4], b[4];
#pragma unroll
    for (int k = 0; k < kWidth; k += 16) {
      load_matrices(a, &query_tile[warp_row + lane % 16][k + lane / 16 * 8]);
      for (int part = 0; part < 8; part += 2) {
        load_matrices(b, &key_tiles[step % 2][8 * part + lane % 8 + lane / 16 * 8][k + lane / 8 % 2 * 8]);
        mma_fp16(scores[part], a, b);
        mma_fp16(scores[part + 1], a, b + 2);
      }
    }
    soften(0, scores, sums, largest[0], totals[0]);
    soften(1, scores, sums, largest[1], totals[1]);
#pragma unroll
    for (int k = 0; k < kTile; k += 16) {
      for (int i = 0; i < 4; ++i)
        a[i] = pack(scores[k / 8 + i / 2][i % 2 * 2], scores[k / 8 + i / 2][i % 2 * 2 + 1]);
      for (int part = 0; part < 8; part += 2) {
        load_matrices_transposed(b, &value_tiles[step % 2][k + lane % 16][8 * part + lane / 16 * 8]);
        mma_fp16(sums[part], a, b);
        mma_fp16(sums[part + 1], a, b + 2);
      }
    }
  }

#pragma unroll
  for (int row = 0; row < 2; ++row) {
    for (int offset : {1, 2}) totals[row] += __shfl_xor_sync(kFullWarp, totals[row], offset);
    const float scale = 1 / totals[row];
    auto* pairs = reinterpret_cast<unsigned*>(out + own + (warp_row + 8 * row + lane / 4) * kWidth);
    for (int part = 0; part < 8; ++part) {
      pairs[4 * part + lane % 4] = pack(sums[part][2 * row] * scale, sums[part][2 * row + 1] * scale);
    }
  }
}

int main() {
  const int heads = 8, length = 1024, n = heads * length * kWidth;
  Random random;
  const auto queries = random.reals<half>(n, -3, 3), keys = random.reals<half>(n, -3, 3);
  const auto values = random.reals<half>(n, -1, 1);
  DeviceArray<half> device_queries(queries), device_keys(keys), device_values(values), out(n);

  flash_attention<<<dim3(length / kTile, heads), kThreads>>>(length, device_queries, device_keys,
                                                             device_values, out);
  check_attention("flash_attention", queries, keys, values, out, length, kWidth, kTile, kScale);
}
