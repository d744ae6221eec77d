// The typed traces of lessons 1, 2, 5 and 7 as kernels that a real GPU can run.
#include "../../validation/kernels/harness.cuh"

constexpr int kSchedulers = 4;

/// Each load gives the address of the next, and six multiply-adds need it too.
__global__ void load_and_use(int steps, float* sums) {
  __shared__ int next[32];
  if (threadIdx.x < 32) next[threadIdx.x] = (threadIdx.x + 1) % 32 * sizeof(int);
  __syncthreads();
  int offset = threadIdx.x % 32 * sizeof(int);
  float parts[6]{1, 2, 3, 4, 5, 6};
#pragma unroll 16
  for (int step = 0; step < steps; ++step) {
    offset = *reinterpret_cast<int*>(reinterpret_cast<char*>(next) + offset);
    for (float& part : parts) part = fmaf(__int_as_float(offset), 2, part);
  }
  sums[threadIdx.x] = parts[0] + parts[1] + parts[2] + parts[3] + parts[4] + parts[5];
}

/// Phases of multiply-adds and of square roots, which have a pipe each. With a `stagger`, every other warp of
/// a scheduler starts with the roots.
__global__ void two_pipes(int phases, int stagger, bool meets, float* sums) {
  const int first = __shfl_sync(kFullWarp, threadIdx.x / 32 / kSchedulers % 2 * stagger, 0);
  float values[8];
  for (int i = 0; i < 8; ++i) values[i] = i + 1;
#pragma unroll 1
  for (int phase = first; phase < first + phases; ++phase) {
    if (phase % 2 == 0) {
#pragma unroll
      for (int i = 0; i < 128; ++i) values[i % 8] = fmaf(values[i % 8], 0.5f, 0.5f);
    } else {
#pragma unroll
      for (int i = 0; i < 16; ++i) asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(values[i % 8]));
    }
    if (meets) __syncthreads();
  }
  float sum = 0;
  for (const float value : values) sum += value;
  sums[threadIdx.x] = sum;
}

__device__ float count_up(float value, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; step += 16) {
#pragma unroll
    for (int i = 0; i < 16; ++i) value += 1;
  }
  return value;
}

__global__ void one_block_each(int steps, float* sums) { sums[blockIdx.x] = count_up(0, steps); }

/// In each round one warp does `early` of its 128 steps before the first barrier, and the other as many
/// after.
__global__ void two_phases(int rounds, int early, bool meets, float* sums) {
  const int first = __shfl_sync(kFullWarp, threadIdx.x < 32 ? early : 128 - early, 0);
  float value = 0;
  for (int round = 0; round < rounds; ++round) {
    value = count_up(value, first);
    if (meets) __syncthreads();
    value = count_up(value, 128 - first);
    if (meets) __syncthreads();
  }
  sums[threadIdx.x] = value;
}

int main() {
  for (const int warps : {1, 4, 8}) {
    const int threads = warps * kSchedulers * 32;
    DeviceArray<float> sums(threads);
    load_and_use<<<1, threads>>>(1024, sums);
    check("load_and_use", sums, [](int) { return 21; });
  }
  for (const auto [stagger, meets] : {std::pair{0, true}, {1, true}, {0, false}}) {
    const int threads = 4 * kSchedulers * 32;
    DeviceArray<float> sums(threads);
    two_pipes<<<1, threads>>>(128, stagger, meets, sums);
    check("two_pipes", sums, [](int) { return 8; }, 1e-4);
  }
  const int whole_sm = 200000, steps = 6400;
  cuda_check(cudaFuncSetAttribute(one_block_each, cudaFuncAttributeMaxDynamicSharedMemorySize, whole_sm));
  for (const int blocks : {132, 133, 264}) {
    DeviceArray<float> sums(blocks);
    one_block_each<<<blocks, 32, whole_sm>>>(steps, sums);
    check("one_block_each", sums, [&](int) { return steps; });
  }
  for (const auto [early, meets] : {std::pair{64, false}, {64, true}, {112, true}}) {
    const int rounds = 64;
    DeviceArray<float> sums(64);
    two_phases<<<1, 64>>>(rounds, early, meets, sums);
    check("two_phases", sums, [&](int) { return 128 * rounds; });
  }
}
