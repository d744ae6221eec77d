// Clusters: their launch and barrier, and the latency and rates of distributed shared memory.
// Polls or races: round_trip, copy_rate
#include <cooperative_groups.h>

#include "../kernels/hopper.cuh"
#include "microbench.cuh"

constexpr int kWords = 4096, kBlocks = 120;
constexpr int kWholeSm = 128 << 10;  // of shared memory, so that no two blocks share an SM

struct Shared {
  unsigned words[kWords], copies[kWords];
  Mbarrier barrier;
};

__device__ void sync_cluster() { cooperative_groups::this_cluster().sync(); }

__device__ Shared& cleared() {
  Shared& shared = dynamic_shared<Shared>();
  for (int i = threadIdx.x; i < kWords; i += blockDim.x) shared.words[i] = 0;
  if (threadIdx.x == 0) shared.barrier.init(1);
  fence_async();
  sync_cluster();
  return shared;
}

template <int Size>
__global__ void empty_clusters(int) {}

/// Without its fence, the barrier is all that is left.
template <int Size, int Warps, bool Fenced>
__global__ void barrier_latency(int steps) {
#pragma unroll 8
  for (int step = 0; step < steps; ++step) {
    if (Fenced) sync_cluster();
    if (!Fenced) asm volatile("barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;");
  }
}

/// The first block reads the one of `Rank`.
template <int Size, int Rank>
__global__ void load_latency(int steps) {
  unsigned address = in_block(Rank, cleared().words);
#pragma unroll 16
  for (int step = 0; step < (blockIdx.x == 0 ? steps : 0); ++step) {
    asm volatile("{ .reg .b32 zero; ld.volatile.shared::cluster.u32 zero, [%0]; xor.b32 %0, %0, zero; }"
                 : "+r"(address));
  }
  sync_cluster();
}

enum Access { kLoad, kWideLoad, kWideStore, kAtomic };

/// Each block works on the next one's memory.
template <Access Kind, int Size, int Blocks>
__global__ void access_rate(int steps) {
  const int words = Kind == kWideLoad || Kind == kWideStore ? 4 : 1;
  const unsigned address = in_block((blockIdx.x + 1) % Size, cleared().words + words * threadIdx.x);
#pragma unroll 8
  for (int step = 0; step < steps; ++step) {
    if (Kind == kLoad)
      asm volatile("{ .reg .b32 w; ld.volatile.shared::cluster.u32 w, [%0]; }" ::"r"(address));
    if (Kind == kWideLoad)
      asm volatile(
          "{ .reg .b32 w<4>; ld.volatile.shared::cluster.v4.u32 {w0,w1,w2,w3}, [%0]; }" ::"r"(address));
    if (Kind == kWideStore)
      asm volatile("st.volatile.shared::cluster.v4.u32 [%0], {%0,%0,%0,%0};" ::"r"(address));
    if (Kind == kAtomic) asm volatile("red.shared::cluster.add.u32 [%0], %0;" ::"r"(address));
  }
  sync_cluster();
}

/// Two blocks wake each other in turn: by an arrival alone, or by a word that the mbarrier counts.
template <bool WithWord>
__global__ void round_trip(int steps) {
  Shared& shared = cleared();
  for (int step = 0; step < steps; ++step) {
    if (WithWord) shared.barrier.arrive_expecting(4);
    if (blockIdx.x == 1) shared.barrier.wait(step);
    if (WithWord) send_word(1 - blockIdx.x, shared.words, step, shared.barrier);
    if (!WithWord) shared.barrier.arrive_in(1 - blockIdx.x);
    if (blockIdx.x == 0) shared.barrier.wait(step);
  }
  sync_cluster();
}

template <int Size, int Blocks>
__global__ void copy_rate(int steps) {
  Shared& shared = cleared();
  shared.barrier.arrive_expecting(steps * sizeof shared.words);
  for (int step = 0; step < steps; ++step)
    send_bytes((blockIdx.x + 1) % Size, shared.copies, shared.words, sizeof shared.words, shared.barrier);
  shared.barrier.wait(0);
  sync_cluster();
}

int main() {
  const auto run = [](auto kernel, int blocks, int size, int threads, int steps) {
    launch(kernel, blocks, size, threads, kWholeSm, steps);
  };
  launch(empty_clusters<2>, 13200, 2, 128, 0, 0);
  launch(empty_clusters<8>, 13200, 8, 128, 0, 0);
  run(barrier_latency<2, 1, false>, 2, 2, 32, 256);
  run(barrier_latency<2, 32, false>, 2, 2, 1024, 256);
  run(barrier_latency<16, 1, false>, 16, 16, 32, 256);
  run(barrier_latency<2, 1, true>, 2, 2, 32, 256);
  run(load_latency<2, 0>, 2, 2, 32, 1024);
  run(load_latency<2, 1>, 2, 2, 32, 512);
  run(load_latency<8, 5>, 8, 8, 32, 512);
  run(access_rate<kLoad, 2, 2>, 2, 2, 1024, 512);
  run(access_rate<kWideLoad, 2, 2>, 2, 2, 1024, 128);
  run(access_rate<kWideStore, 2, 2>, 2, 2, 1024, 128);
  run(access_rate<kAtomic, 2, 2>, 2, 2, 1024, 256);
  run(access_rate<kWideLoad, 2, kBlocks>, kBlocks, 2, 1024, 64);
  run(access_rate<kWideLoad, 4, kBlocks>, kBlocks, 4, 1024, 64);
  run(round_trip<false>, 2, 2, 1, 256);
  run(round_trip<true>, 2, 2, 1, 256);
  run(copy_rate<2, 2>, 2, 2, 1, 60);
  run(copy_rate<4, kBlocks>, kBlocks, 4, 1, 60);
  finish();
}
