// The six steps of Sam Patterson's FP16 matrix product on mma.m16n8k16, at 4096 x 4096: the first wave of
// blocks, over few terms. A block has eight warps, as 2 x 4. Usage: tensor_gemm 1.0|1.1|2.0|2.1|3.0|3.1
#include <cuda_fp16.h>

#include <algorithm>

#include "../kernels/tensor_core.cuh"
#include "figure.cuh"

constexpr int kThreads = 256;

struct Product {
  int k, pitch;
  const half *a, *b;
  float* c;  // null for a launch that stores nothing
};

template <int kTile>
struct Place {
  int top = blockIdx.x / (kSide / kTile) * kTile, left = blockIdx.x % (kSide / kTile) * kTile;
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
};

__device__ unsigned pack(half low, half high) {
  return __half_as_ushort(low) | unsigned(__half_as_ushort(high)) << 16;
}

// Steps 1.0 and 1.1: fragments from scalar reads of unpadded tiles.
template <int kRepeats>
__global__ void scalar_fragments(Product p) {
  constexpr int kTile = 32 * kRepeats;
  __shared__ half a[kTile][16], b[16][kTile];
  const Place<kTile> at;
  const int x = threadIdx.x % 16, y = threadIdx.x / 16;
  const int row = at.warp / 4 * 16 + at.lane / 4, column = at.warp % 4 * 8, pair = at.lane % 4 * 2;
  float sums[kRepeats][kRepeats][4] = {};
  for (int first = 0; first < p.k; first += 16) {
    for (int i = 0; i < kTile; i += 16) {
      a[y + i][x] = p.a[(at.top + y + i) * p.pitch + first + x];
      b[y][x + i] = p.b[(first + y) * p.pitch + at.left + x + i];
    }
    __syncthreads();
    for (int m = 0; m < kRepeats; ++m) {
      unsigned a_parts[4], b_parts[2];
      for (int i = 0; i < 4; ++i) {
        const half* two = &a[32 * m + row + i % 2 * 8][pair + i / 2 * 8];
        a_parts[i] = pack(two[0], two[1]);
      }
      for (int n = 0; n < kRepeats; ++n) {
        const int j = 32 * n + column + at.lane / 4;
        for (int i = 0; i < 2; ++i) b_parts[i] = pack(b[pair + 8 * i][j], b[pair + 8 * i + 1][j]);
        mma_fp16(sums[m][n], a_parts, b_parts);
      }
    }
    __syncthreads();
  }
  if (!p.c) return;
#pragma unroll
  for (int i = 0; i < 4 * kRepeats * kRepeats; ++i) {
    const int m = i / 4 / kRepeats, n = i / 4 % kRepeats;
    p.c[(at.top + 32 * m + row + i % 4 / 2 * 8) * p.pitch + at.left + 32 * n + column + pair + i % 2] =
        sums[m][n][i % 4];
  }
}

/// Where a tile keeps the 16 bytes `chunk` of `row`, so that neither stores nor ldmatrix conflict.
__device__ int cell(int row, int chunk) { return row / 2 * 8 + ((row % 2 * 4 + chunk) ^ (row / 2 % 4)); }

__device__ void load_two_matrices(unsigned (&parts)[2], const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
               : "=r"(parts[0]), "=r"(parts[1])
               : "r"(unsigned(__cvta_generic_to_shared(row))));
}

__device__ void copy_async(uint4* to, const half* from) {
  asm volatile(
      "cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(unsigned(__cvta_generic_to_shared(to))),
      "l"(from));
}

enum class Loads { EveryTime, ReuseA, Pipelined };

// Steps 2.0 to 3.1. B is transposed.
template <int kTile, Loads kLoads>
__global__ void __launch_bounds__(kThreads) swizzled(Product p) {
  constexpr bool kPipelined = kLoads == Loads::Pipelined;
  constexpr int kStages = kPipelined ? 3 : 1, kM = kTile / 32, kN = kTile / 32;
  __shared__ uint4 a[kStages][4 * kTile], b[kStages][4 * kTile];
  const Place<kTile> at;
  const int row = at.warp / 4 * (kTile / 2), column = at.warp % 4 * (kTile / 4), steps = p.k / 32;
  const int own_row = threadIdx.x / 4, own_chunk = threadIdx.x % 4;
  const auto fetch = [&](int step, int stage) {
    for (int i = 0; i < kTile; i += 64) {
      const half* from_a = p.a + (at.top + own_row + i) * p.pitch + 32 * step + 8 * own_chunk;
      const half* from_b = p.b + (at.left + own_row + i) * p.pitch + 32 * step + 8 * own_chunk;
      const int to = cell(own_row, own_chunk) + 4 * i;
      if (kPipelined) {
        copy_async(&a[stage][to], from_a);
        copy_async(&b[stage][to], from_b);
      } else {
        a[0][to] = *reinterpret_cast<const uint4*>(from_a);
        b[0][to] = *reinterpret_cast<const uint4*>(from_b);
      }
    }
    if (kPipelined) asm volatile("cp.async.commit_group;");
  };

  float sums[kM][kN][4] = {};
  for (int step = 0; step < kStages - 1; ++step) fetch(step, step);
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const int stage = step % kStages;
    if (kPipelined) asm volatile("cp.async.wait_group 1;");
    if (!kPipelined) fetch(step, 0);
    __syncthreads();
    unsigned a_parts[2][kM][4], b_parts[2][kN][2];
    const auto load_a = [&](int k, int m) {
      load_matrices(a_parts[k][m], &a[stage][cell(row + at.lane % 16, 2 * k + at.lane / 16) + 64 * m]);
    };
    const auto load_b = [&](int k, int n) {
      load_two_matrices(b_parts[k][n],
                        &b[stage][cell(column + at.lane % 8, 2 * k + at.lane / 8 % 2) + 32 * n]);
    };
    if (kPipelined) {
      for (int i = 0; i < 2 * kM; ++i) load_a(i % 2, i / 2);
      for (int i = 0; i < 2 * kN; ++i) load_b(i % 2, i / 2);
      fetch(min(step + 2, steps - 1), (step + 2) % kStages);
    }
#pragma unroll
    for (int i = 0; i < 2 * kM * kN; ++i) {
      const int m = i / kN / 2, k = i / kN % 2, n = i % kN;
      if (kLoads == Loads::EveryTime || (kLoads == Loads::ReuseA && n == 0)) load_a(k, m);
      if (!kPipelined) load_b(k, n);
      mma_fp16(sums[m][n], a_parts[k][m], b_parts[k][n]);
    }
    if (!kPipelined) __syncthreads();
  }
  if (!p.c) return;
#pragma unroll
  for (int i = 0; i < 2 * kM * kN; ++i) {
    const int m = i / 2 / kN, n = i / 2 % kN, lower = i % 2;
    float* to = p.c + (at.top + row + 16 * m + 8 * lower + at.lane / 4) * p.pitch + at.left + column + 8 * n +
                at.lane % 4 * 2;
    *reinterpret_cast<float2*>(to) = {sums[m][n][2 * lower], sums[m][n][2 * lower + 1]};
  }
}

// Both inputs fit an RTX 4090's L2, so all waves but the first find them there.
__global__ void touch(const half* matrix, int pitch, half* out) {
  if (matrix[blockIdx.x * pitch + 16 * threadIdx.x] == half(77)) *out = 0;
}

int main(int argc, char** argv) {
  struct Step {
    std::string name;
    void (*kernel)(Product);
    int tile, short_k, long_k;
  };
  const std::vector<Step> steps{{"1.0", scalar_fragments<1>, 32, 32, 160},
                                {"1.1", scalar_fragments<2>, 64, 32, 160},
                                {"2.0", swizzled<64, Loads::EveryTime>, 64, 64, 320},
                                {"2.1", swizzled<64, Loads::ReuseA>, 64, 64, 320},
                                {"3.0", swizzled<64, Loads::Pipelined>, 64, 64, 320},
                                {"3.1", swizzled<128, Loads::Pipelined>, 128, 64, 320}};
  const auto step = std::find_if(steps.begin(), steps.end(),
                                 [&](const Step& one) { return argc == 2 && one.name == argv[1]; });
  require(step != steps.end(), "usage: tensor_gemm 1.0|1.1|2.0|2.1|3.0|3.1");
  const bool b_by_rows = step->name[0] == '1';

  // The corner of each input has values, and the first tile is checked.
  const auto corner = Random().integers<half>(step->long_k * kSide, -4, 4);
  DeviceArray<half> a(kSide * kSide), b(kSide * kSide), unused(1);
  DeviceArray<float> c(kSide * kSide);
  for (half* input : {a.data(), b.data()})
    cuda_check(cudaMemcpy(input, corner.data(), 2 * corner.size(), cudaMemcpyHostToDevice));
  const int per_sm = blocks_per_sm(step->kernel, kThreads);
  touch<<<kSide, step->long_k / 16>>>(a, kSide, unused);
  touch<<<b_by_rows ? step->long_k : kSide, (b_by_rows ? kSide : step->long_k) / 16>>>(b, kSide, unused);
  for (const int k : {step->short_k, step->short_k, step->long_k})
    step->kernel<<<per_sm * sm_count(), kThreads>>>({k, kSide, a, b, nullptr});
  step->kernel<<<per_sm * sm_count(), kThreads>>>({step->short_k, kSide, a, b, c});

  const std::vector<float> actual = c.to_host();
  for (int i = 0; i < step->tile * step->tile; ++i) {
    const int row = i / step->tile, column = i % step->tile;
    float expected = 0;
    for (int k = 0; k < step->short_k; ++k)
      expected +=
          float(corner[row * kSide + k]) * float(corner[b_by_rows ? k * kSide + column : column * kSide + k]);
    check_value("tensor_gemm", i, actual[row * kSide + column], expected);
  }
  const ProductWeights weights(kSide / step->tile * (kSide / step->tile), per_sm, step->short_k,
                               step->long_k);
  print_recipe(Caches::Warm, {0, 0, 0, -weights.per_difference, weights.per_difference, weights.waves}, 1);
}
