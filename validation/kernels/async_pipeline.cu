// A moving sum over tiles that cuda::pipeline copies ahead, with the block's arrivals counted by mbarriers.
// Family: synchronisation
// Polls or races: moving_sum
#include <cooperative_groups.h>

#include <cuda/pipeline>

#include "harness.cuh"

constexpr int kThreads = 256, kTile = 4 * kThreads, kStages = 2, kWindow = 4;

__global__ void moving_sum(int tiles, const int* in, int* out) {
  __shared__ __align__(16) int staged[kStages][kTile];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, kStages> state;
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  const int first = blockIdx.x * tiles * kTile;

  for (int tile = 0, fetched = 0; tile < tiles; ++tile) {
    for (; fetched < tiles && fetched < tile + kStages; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, staged[fetched % kStages], in + first + fetched * kTile,
                         cuda::aligned_size_t<16>(sizeof staged[0]), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    for (int i = threadIdx.x; i < kTile; i += kThreads) {
      int sum = 0;
      for (int j = 0; j < kWindow; ++j) sum += staged[tile % kStages][(i + j) % kTile];
      out[first + tile * kTile + i] = sum;
    }
    pipeline.consumer_release();
  }
}

int main() {
  const int blocks = 128, tiles = 20;
  const auto in = Random().integers<int>(blocks * tiles * kTile, -1000, 1000);
  DeviceArray<int> device_in(in), out(in.size());

  moving_sum<<<blocks, kThreads>>>(tiles, device_in, out);
  check("moving_sum", out, [&](int i) {
    int sum = 0;
    for (int j = 0; j < kWindow; ++j) sum += in[i / kTile * kTile + (i + j) % kTile];
    return sum;
  });
}
