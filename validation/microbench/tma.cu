// TMA: the latency of a copy from L2 and from DRAM, and its rates by the shape of the box and by direction.
// Polls or races: latency, load_rate, multicast_rate
#include <cooperative_groups.h>

#include "../kernels/hopper.cuh"
#include "microbench.cuh"

constexpr int kColumns = 1024, kRows = 16384, kStages = 8, kStageBytes = 16384;
constexpr int kRowsInL2 = 512;

struct Shared {
  char tiles[kStages][kStageBytes];
  Mbarrier full[kStages];
};

__device__ Shared& prepared() {
  Shared& shared = dynamic_shared<Shared>();
  for (Mbarrier& barrier : shared.full) barrier.init(1);
  return shared;
}

/// One copy at a time. With a `Stride` of 0 all but the first come from L2.
template <int Bytes, int Stride>
__global__ void bulk_latency(int steps, const char* memory) {
  Shared& shared = prepared();
  for (int step = 0; step < steps; ++step) {
    shared.full[0].arrive_expecting(Bytes);
    load_bytes(shared.tiles, memory + step * Stride, Bytes, shared.full[0]);
    shared.full[0].wait(step);
  }
}

template <int RowBytes, int Rows>
__global__ void tensor_latency(int steps, const __grid_constant__ CUtensorMap map) {
  Shared& shared = prepared();
  for (int step = 0; step < steps; ++step) {
    shared.full[0].arrive_expecting(RowBytes * Rows);
    load_tile(shared.tiles, map, 0, 0, shared.full[0]);
    shared.full[0].wait(step);
  }
}

/// Until the store has read shared memory, or until it is complete.
template <bool Complete>
__global__ void store_latency(int steps, const __grid_constant__ CUtensorMap map) {
  for (int step = 0; step < steps; ++step) {
    store_tile(map, 0, 0, dynamic_shared<Shared>().tiles);
    commit_stores<0>();
    if (Complete) asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
  }
}

/// Blocks take the tiles of the first `Among` rows in turn.
template <int RowBytes, int Rows, int Among>
__device__ int2 corner(int step, int block, int blocks) {
  constexpr unsigned kAcross = 4 * kColumns / RowBytes;
  const unsigned tile = step * blocks + block;
  return {int(tile % kAcross * RowBytes / 4), int(tile / kAcross * Rows % Among)};
}

template <int RowBytes, int Rows, int Among, int Blocks>
__global__ void load_rate(int steps, const __grid_constant__ CUtensorMap map) {
  Shared& shared = prepared();
  for (int step = 0; step < steps + kStages; ++step) {
    Mbarrier& full = shared.full[step % kStages];
    full.wait(step / kStages - 1);
    if (step >= steps) continue;
    const int2 at = corner<RowBytes, Rows, Among>(step, blockIdx.x, Blocks);
    full.arrive_expecting(RowBytes * Rows);
    load_tile(shared.tiles[step % kStages], map, at.x, at.y, full);
  }
}

template <int RowBytes, int Rows, int Among, int Blocks>
__global__ void store_rate(int steps, const __grid_constant__ CUtensorMap map) {
  Shared& shared = prepared();
  for (int step = 0; step < steps; ++step) {
    const int2 at = corner<RowBytes, Rows, Among>(step, blockIdx.x, Blocks);
    store_tile(map, at.x, at.y, shared.tiles[step % kStages]);
    commit_stores<kStages - 1>();
  }
  commit_stores<0>();
}

/// In each round the blocks of a cluster share out the loads of all the stages.
template <int Size>
__global__ void multicast_rate(int rounds, const __grid_constant__ CUtensorMap map) {
  Shared& shared = prepared();
  for (int round = 0; round < rounds; ++round) {
    shared.full[0].arrive_expecting(sizeof shared.tiles);
    cooperative_groups::this_cluster().sync();
    for (int stage = blockIdx.x % Size; stage < kStages; stage += Size) {
      const int2 at =
          corner<128, 128, kRowsInL2>(round * kStages + stage, blockIdx.x / Size, gridDim.x / Size);
      multicast_tile(shared.tiles[stage], map, at.x, at.y, shared.full[0], (1 << Size) - 1);
    }
    shared.full[0].wait(round);
  }
  cooperative_groups::this_cluster().sync();
}

int main() {
  DeviceArray<int> matrix(kRows * kColumns);
  const auto run = [&](auto kernel, int blocks, int steps, int row_bytes, int rows, int cluster = 0) {
    launch(kernel, blocks, cluster, 1, sizeof(Shared), steps,
           matrix_map(matrix.data(), kRows, kColumns, rows, row_bytes / 4, row_bytes == 128));
  };
  for (const auto kernel :
       {bulk_latency<16, 0>, bulk_latency<16, 65536>, bulk_latency<1024, 0>, bulk_latency<16384, 0>}) {
    launch(kernel, 1, 0, 1, sizeof(Shared), 256, matrix.as<const char>());
  }
  run(tensor_latency<16, 1>, 1, 256, 16, 1);
  run(tensor_latency<128, 128>, 1, 256, 128, 128);
  run(store_latency<false>, 1, 512, 16, 1);
  run(store_latency<true>, 1, 256, 16, 1);
  run(load_rate<16, 1, 1, 1>, 1, 2048, 16, 1);
  run(load_rate<16, 256, 256, 1>, 1, 1024, 16, 256);
  run(load_rate<64, 256, 256, 1>, 1, 512, 64, 256);
  run(load_rate<128, 128, 128, 1>, 1, 512, 128, 128);
  run(load_rate<1024, 16, 128, 1>, 1, 512, 1024, 16);
  run(load_rate<128, 128, kRowsInL2, kSms>, kSms, 96, 128, 128);
  run(load_rate<128, 128, kRows, kSms>, kSms, 31, 128, 128);
  run(store_rate<16, 256, 256, 1>, 1, 256, 16, 256);
  run(store_rate<128, 128, 128, 1>, 1, 128, 128, 128);
  run(store_rate<128, 128, kRowsInL2, kSms>, kSms, 48, 128, 128);
  run(multicast_rate<2>, 120, 16, 128, 128, 2);
  run(multicast_rate<4>, 120, 16, 128, 128, 4);
  finish();
}
