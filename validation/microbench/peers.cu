// The network between the SMs of a cluster, loaded in one direction and by scattered lanes, and multicast.
// Polls or races: send_copies, multicast
#include <cooperative_groups.h>

#include "../kernels/hopper.cuh"
#include "microbench.cuh"

constexpr int kTiles = 8, kTileBytes = 16384;

struct Shared {
  char tiles[kTiles][kTileBytes];
  Mbarrier barrier;
};

__device__ void sync_cluster() { cooperative_groups::this_cluster().sync(); }

__device__ Shared& prepared() {
  Shared& shared = dynamic_shared<Shared>();
  if (threadIdx.x == 0) shared.barrier.init(1);
  sync_cluster();
  return shared;
}

enum Access { kLoad, kStore, kAtomic };

/// The first `Senders` blocks work on the block `Distance` further on, with lanes `Stride` words apart.
template <Access Kind, int Stride, int Senders, int Distance>
__global__ void access(int steps) {
  const unsigned address =
      in_block((blockIdx.x + Distance) % gridDim.x, prepared().tiles[0] + threadIdx.x * Stride * 4);
#pragma unroll 8
  for (int step = 0; step < (blockIdx.x < Senders ? steps : 0); ++step) {
    if (Kind == kLoad)
      asm volatile("{ .reg .b32 w; ld.volatile.shared::cluster.u32 w, [%0]; }" ::"r"(address));
    if (Kind == kStore) asm volatile("st.volatile.shared::cluster.u32 [%0], %0;" ::"r"(address));
    if (Kind == kAtomic) asm volatile("red.shared::cluster.add.u32 [%0], %0;" ::"r"(address));
  }
  sync_cluster();
}

__global__ void send_copies(int steps) {
  Shared& shared = prepared();
  for (int step = 0; step < (blockIdx.x == 0 ? steps : 0); ++step)
    send_bytes(1, shared.tiles, shared.tiles, kTileBytes, shared.barrier);
  if (blockIdx.x == 1) {
    shared.barrier.arrive_expecting(steps * kTileBytes);
    shared.barrier.wait(0);
  }
  sync_cluster();
}

/// In each round the first `Senders` blocks of a cluster share out `steps` loads, which go to all.
template <int Size, int Senders, int Blocks>
__global__ void multicast(int steps, const __grid_constant__ CUtensorMap map) {
  Shared& shared = prepared();
  for (int round = 0; round < 4; ++round) {
    shared.barrier.arrive_expecting(steps * kTileBytes);
    for (int step = blockIdx.x % Size; step < (blockIdx.x % Size < Senders ? steps : 0); step += Senders) {
      multicast_tile(shared.tiles[step % kTiles], map, (step + blockIdx.x / Size) % 8 * 32, 0, shared.barrier,
                     (1 << Size) - 1);
    }
    shared.barrier.wait(round);
    sync_cluster();
  }
}

int main() {
  const auto run = [](auto kernel, int size, int steps) {
    launch(kernel, size, size, 512, sizeof(Shared), steps);
  };
  run(access<kLoad, 1, 1, 1>, 2, 512);
  run(access<kStore, 1, 1, 1>, 2, 512);
  run(access<kAtomic, 1, 1, 1>, 2, 512);
  run(access<kLoad, 1, 1, 3>, 4, 512);
  run(access<kLoad, 1, 4, 2>, 4, 512);
  run(access<kLoad, 0, 1, 1>, 2, 1024);
  run(access<kLoad, 33, 1, 1>, 2, 64);
  run(access<kStore, 33, 1, 1>, 2, 64);
  run(access<kAtomic, 33, 1, 1>, 2, 64);
  run(access<kAtomic, 33, 4, 2>, 4, 32);
  launch(send_copies, 2, 2, 1, sizeof(Shared), 60);

  DeviceArray<int> matrix(128 * 256);
  const CUtensorMap map = matrix_map(matrix.data(), 128, 256, 128, 32, true);
  launch(multicast<2, 1, 2>, 2, 2, 1, sizeof(Shared), 60, map);
  launch(multicast<4, 4, 4>, 4, 4, 1, sizeof(Shared), 60, map);
  launch(multicast<2, 2, 120>, 120, 2, 1, sizeof(Shared), 60, map);
  finish();
}
