// Warps with different jobs: half of a block fills two buffers in turn, the other half drains them, and
// named barriers pass each buffer between them.
// Family: synchronisation
#include "harness.cuh"

constexpr int kSide = 128;  // threads with each job
constexpr int kEach = 4, kTile = kSide * kEach;
constexpr int kFull = 1, kEmpty = 3;  // each with a barrier for either buffer

__device__ void arrive(int barrier) {
  asm volatile("bar.arrive %0, %1;" ::"r"(barrier), "n"(2 * kSide) : "memory");
}
__device__ void await(int barrier) {
  asm volatile("bar.sync %0, %1;" ::"r"(barrier), "n"(2 * kSide) : "memory");
}

__host__ __device__ unsigned digest(unsigned value) {
  for (int round = 0; round < 4; ++round) value = (value ^ value >> 15) * 0x2c1b3c6d;
  return value;
}

__global__ void reverse_and_digest(int tiles, const unsigned* in, unsigned* out) {
  __shared__ unsigned buffers[2][kTile];
  const int thread = threadIdx.x % kSide;
  for (int tile = 0; tile < tiles; ++tile) {
    const int side = tile % 2, first = (blockIdx.x * tiles + tile) * kTile;
    if (threadIdx.x < kSide) {
      if (tile >= 2) await(kEmpty + side);
      for (int i = 0; i < kTile; i += kSide) buffers[side][i + thread] = in[first + i + thread];
      arrive(kFull + side);
    } else {
      await(kFull + side);
      for (int i = 0; i < kTile; i += kSide)
        out[first + i + thread] = digest(buffers[side][kTile - 1 - i - thread]);
      if (tile + 2 < tiles) arrive(kEmpty + side);
    }
  }
}

int main() {
  const int blocks = 256, tiles = 24;
  const auto in = Random().integers<unsigned>(blocks * tiles * kTile, 0, 1'000'000'000);
  DeviceArray<unsigned> device_in(in), out(in.size());

  reverse_and_digest<<<blocks, 2 * kSide>>>(tiles, device_in, out);
  check("reverse_and_digest", out, [&](int i) { return digest(in[i ^ (kTile - 1)]); });
}
