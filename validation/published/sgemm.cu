// The first six steps of Simon Boehm's FP32 matrix product, C = 0.5 A B + 3 C at 4096 x 4096: the first wave
// of blocks, over few terms. Usage: sgemm 1..6
#include "figure.cuh"

// The pitch is an argument, as it was there.
struct Product {
  int k, pitch;
  const float *a, *b;
  float* c;  // null for a launch that stores nothing
};

/// The block's place in the whole grid, whose x is the faster.
template <int kTile>
__device__ int2 tile_place() {
  return make_int2(blockIdx.x % (kSide / kTile) * kTile, blockIdx.x / (kSide / kTile) * kTile);
}

__device__ void finish(float& c, float sum) { c = 0.5f * sum + 3 * c; }

template <bool kCoalesced>
__global__ void plain(Product p) {
  const int slow = threadIdx.x / 32, fast = threadIdx.x % 32;
  const int row = tile_place<32>().x + (kCoalesced ? slow : fast),
            column = tile_place<32>().y + (kCoalesced ? fast : slow);
  float sum = 0;
  for (int i = 0; i < p.k; ++i) sum += p.a[row * p.pitch + i] * p.b[i * p.pitch + column];
  if (p.c) finish(p.c[row * p.pitch + column], sum);
}

__global__ void tiled(Product p) {
  __shared__ float a[32][32], b[32][32];
  const int y = threadIdx.x / 32, x = threadIdx.x % 32, row = tile_place<32>().x + y,
            column = tile_place<32>().y + x;
  float sum = 0;
  for (int first = 0; first < p.k; first += 32) {
    a[y][x] = p.a[row * p.pitch + first + x];
    b[y][x] = p.b[(first + y) * p.pitch + column];
    __syncthreads();
    for (int i = 0; i < 32; ++i) sum += a[y][i] * b[i][x];
    __syncthreads();
  }
  if (p.c) finish(p.c[row * p.pitch + column], sum);
}

__global__ void columns_of_eight(Product p) {
  __shared__ float a[64][8], b[8][64];
  const auto [left, top] = tile_place<64>();
  const int t = threadIdx.x, x = t % 64, y = t / 64;
  float sums[8] = {};
  for (int first = 0; first < p.k; first += 8) {
    a[t / 8][t % 8] = p.a[(top + t / 8) * p.pitch + first + t % 8];
    b[y][x] = p.b[(first + y) * p.pitch + left + x];
    __syncthreads();
    for (int i = 0; i < 8; ++i) {
      for (int j = 0; j < 8; ++j) sums[j] += a[8 * y + j][i] * b[i][x];
    }
    __syncthreads();
  }
  if (!p.c) return;
  for (int j = 0; j < 8; ++j) finish(p.c[(top + 8 * y + j) * p.pitch + left + x], sums[j]);
}

template <bool kVectors>
__device__ void blocks_of_eight(const Product& p) {
  __shared__ __align__(16) float a[128 * 8], b[8][128];
  const auto [left, top] = tile_place<128>();
  const int t = threadIdx.x, x = t % 16 * 8, y = t / 16 * 8;
  float sums[8][8] = {};
  for (int first = 0; first < p.k; first += 8) {
    const float *from_a = p.a + top * p.pitch + first, *from_b = p.b + first * p.pitch + left;
    if (kVectors) {
      const float4 four = *reinterpret_cast<const float4*>(from_a + t / 2 * p.pitch + t % 2 * 4);
      const float parts[] = {four.x, four.y, four.z, four.w};
      for (int j = 0; j < 4; ++j) a[(t % 2 * 4 + j) * 128 + t / 2] = parts[j];
      *reinterpret_cast<float4*>(&b[t / 32][t % 32 * 4]) =
          *reinterpret_cast<const float4*>(from_b + t / 32 * p.pitch + t % 32 * 4);
    } else {
      for (int j = 0; j < 4; ++j) a[t + 256 * j] = from_a[(t / 8 + 32 * j) * p.pitch + t % 8];
      for (int j = 0; j < 4; ++j) b[t / 128 + 2 * j][t % 128] = from_b[(t / 128 + 2 * j) * p.pitch + t % 128];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      for (int r = 0; r < 8; ++r) {
        for (int j = 0; j < 8; ++j)
          sums[r][j] += a[kVectors ? i * 128 + y + r : (y + r) * 8 + i] * b[i][x + j];
      }
    }
    __syncthreads();
  }
  if (!p.c) return;
#pragma unroll
  for (int r = 0; r < 8; ++r) {
    float* row = p.c + (top + y + r) * p.pitch + left + x;
    if (kVectors) row = static_cast<float*>(__builtin_assume_aligned(row, 16));
    for (int j = 0; j < 8; ++j) finish(row[j], sums[r][j]);
  }
}

__global__ void __launch_bounds__(256, 1) scalar_blocks(Product p) { blocks_of_eight<false>(p); }
__global__ void vector_blocks(Product p) { blocks_of_eight<true>(p); }

int main(int argc, char** argv) {
  struct Step {
    void (*kernel)(Product);
    int tile, threads, short_k, long_k;
  };
  const Step steps[] = {{plain<false>, 32, 1024, 16, 48},  {plain<true>, 32, 1024, 32, 128},
                        {tiled, 32, 1024, 32, 160},        {columns_of_eight, 64, 512, 16, 64},
                        {scalar_blocks, 128, 256, 16, 48}, {vector_blocks, 128, 256, 16, 48}};
  const unsigned number = argc == 2 ? std::atoi(argv[1]) - 1 : 6;
  require(number < 6, "usage: sgemm 1..6");
  const Step step = steps[number];
  if (step.kernel == tiled)
    cuda_check(cudaFuncSetAttribute(tiled, cudaFuncAttributePreferredSharedMemoryCarveout, 100));

  // The first tile has values, and is checked.
  Random random;
  const auto a = random.integers<float>(128 * kSide, -4, 4),
             b = random.integers<float>(step.long_k * kSide, -4, 4);
  DeviceArray<float> device_a(kSide * kSide), device_b(b), c(kSide * kSide);
  cuda_check(cudaMemcpy(device_a, a.data(), 4 * a.size(), cudaMemcpyHostToDevice));
  const int per_sm = blocks_per_sm(step.kernel, step.threads);
  for (const int k : {step.short_k, step.long_k})
    step.kernel<<<per_sm * sm_count(), step.threads>>>({k, kSide, device_a, device_b, nullptr});
  step.kernel<<<per_sm * sm_count(), step.threads>>>({step.short_k, kSide, device_a, device_b, c});

  const std::vector<float> actual = c.to_host();
  for (int i = 0; i < step.tile * step.tile; ++i) {
    const int row = i / step.tile, column = i % step.tile;
    float expected = 0;
    for (int k = 0; k < step.short_k; ++k) expected += 0.5f * a[row * kSide + k] * b[k * kSide + column];
    check_value("sgemm", i, actual[row * kSide + column], expected);
  }
  const ProductWeights weights(kSide / step.tile * (kSide / step.tile), per_sm, step.short_k, step.long_k);
  print_recipe(Caches::Cold, {-weights.per_difference, weights.per_difference, weights.waves},
               2.0 * kSide * kSide * kSide);
}
