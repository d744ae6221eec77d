// Clusters: their special registers and barrier, and each way of reaching another block's shared memory.
#include <cooperative_groups.h>

#include "verdict.cuh"

namespace cg = cooperative_groups;

constexpr unsigned kThreads = 64;

__global__ void positions(unsigned* out) {
  const cg::grid_group grid = cg::this_grid();
  const cg::cluster_group cluster = cg::this_cluster();
  const auto digits = [](dim3 at) { return 10000 * at.z + 100 * at.y + at.x; };
  __shared__ int any;
  unsigned* own = out + 6 * grid.block_rank();
  own[0] = digits(grid.cluster_index());
  own[1] = digits(grid.dim_clusters());
  own[2] = digits(cluster.block_index());
  own[3] = digits(cluster.dim_blocks());
  own[4] = 100 * cluster.num_blocks() + cluster.block_rank();
  own[5] = cluster.query_shared_rank(cluster.map_shared_rank(&any, cluster.num_blocks() - 1));
}

void try_positions(dim3 size) {
  const dim3 grid(5 * size.x, 2 * size.y, 3 * size.z);
  const unsigned blocks = size.x * size.y * size.z;
  std::vector<unsigned> expected;
  for (unsigned i = 0; i < 30 * blocks; ++i) {
    const unsigned x = i % grid.x, y = i / grid.x % grid.y, z = i / grid.x / grid.y;
    expected.insert(
        expected.end(),
        {10000 * (z / size.z) + 100 * (y / size.y) + x / size.x, 30205,
         10000 * (z % size.z) + 100 * (y % size.y) + x % size.x, 10000 * size.z + 100 * size.y + size.x,
         100 * blocks + (z % size.z * size.y + y % size.y) * size.x + x % size.x, blocks - 1});
  }
  DeviceArray<unsigned> out(expected.size());
  launch(positions, grid, size, 1, 0, out.data());
  compare("positions in clusters of " + std::to_string(blocks), out.to_host(), expected);
}

enum Way {
  kLoad,
  kStore,
  kAtomic,
  kFloatAtomic,
  kWideAtomic,
  kArrive,
  kSendWords,
  kSendVectors,
  kSendSums,
  kSendBytes,
  kSendMaxima,
  kMulticastBytes,
  kMulticastTile,
  kWays
};

struct Shared {
  alignas(128) unsigned own[kThreads], received[kThreads];
  Mbarrier barrier;
};

__host__ __device__ unsigned word_of(unsigned block, unsigned thread) { return 1000 * (block + 1) + thread; }

/// Each block hands its words to the next one, or by multicast to it and the one after.
__device__ void hand_over(Way way, Shared& shared, const unsigned* words, const CUtensorMap& map) {
  const cg::cluster_group cluster = cg::this_cluster();
  const unsigned blocks = cluster.num_blocks(), next = (cluster.block_rank() + 1) % blocks, t = threadIdx.x;
  unsigned* there = cluster.map_shared_rank(&shared.received[t], next);
  const unsigned target = in_block(next, &shared.received[t]), barrier = in_block(next, &shared.barrier);
  const std::uint16_t two_ranks = 1 << next | 1 << (next + 1) % blocks;
  const bool multicasts = t == 0 && cluster.block_rank() % 2 == 0;
  switch (way) {
    case kLoad:
      shared.received[t] = *cluster.map_shared_rank(&shared.own[t], (next + blocks - 2) % blocks);
      break;
    case kStore: *there = shared.own[t]; break;
    case kAtomic: atomicAdd(there, shared.own[t] - 1); break;
    case kFloatAtomic:
      *there = __float_as_uint(1);
      atomicAdd(reinterpret_cast<float*>(there), shared.own[t] - 1.0f);
      *there = __uint_as_float(*static_cast<volatile unsigned*>(there));
      break;
    case kWideAtomic:
      if (t % 2 == 0)
        atomicAdd(reinterpret_cast<unsigned long long*>(there),
                  (shared.own[t + 1] - 1ull) << 32 | (shared.own[t] - 1));
      break;
    case kArrive:
      *there = shared.own[t];
      __threadfence();
      shared.barrier.arrive_in(next);
      break;
    case kSendWords: send_word(next, &shared.received[t], shared.own[t], shared.barrier); break;
    case kSendVectors:
      if (t % 4 != 0) break;
      asm volatile(
          "st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.u32 [%0], {%1, %2, %3, %4}, [%5];" ::"r"(
              target),
          "r"(shared.own[t]), "r"(shared.own[t + 1]), "r"(shared.own[t + 2]), "r"(shared.own[t + 3]),
          "r"(barrier)
          : "memory");
      break;
    case kSendSums:
      asm volatile(
          "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0], %1, [%2];" ::
              "r"(target),
          "r"(shared.own[t] - 1), "r"(barrier)
          : "memory");
      break;
    case kSendBytes:
      if (t == 0) send_bytes(next, shared.received, shared.own, sizeof shared.own, shared.barrier);
      break;
    case kSendMaxima:
      if (t != 0) break;
      asm volatile(
          "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes.max.u32 [%0], [%1], "
          "%2, [%3];" ::"r"(target),
          "r"(shared_address(shared.own)), "n"(sizeof shared.own), "r"(barrier)
          : "memory");
      break;
    case kMulticastBytes:
      if (!multicasts) break;
      asm volatile(
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], "
          "%2, [%3], %4;" ::"r"(shared_address(shared.received)),
          "l"(words + blockIdx.x * kThreads), "n"(sizeof shared.own), "r"(shared_address(&shared.barrier)),
          "h"(two_ranks)
          : "memory");
      break;
    default:
      if (multicasts) multicast_tile(shared.received, map, 0, blockIdx.x, shared.barrier, two_ranks);
  }
}

__global__ void exchange(Way way, const unsigned* words, const __grid_constant__ CUtensorMap map,
                         unsigned* out) {
  Shared& shared = dynamic_shared<Shared>();
  const cg::cluster_group cluster = cg::this_cluster();
  shared.own[threadIdx.x] = word_of(blockIdx.x, threadIdx.x);
  shared.received[threadIdx.x] = 1;
  if (threadIdx.x == 0) shared.barrier.init(way == kArrive ? kThreads : 1);
  fence_async();
  cluster.sync();
  if (threadIdx.x == 0 && way > kArrive) shared.barrier.arrive_expecting(sizeof shared.own);
  hand_over(way, shared, words, map);
  if (way >= kArrive) {
    shared.barrier.wait(0);
  } else {
    cluster.sync();
  }
  out[blockIdx.x * kThreads + threadIdx.x] = shared.received[threadIdx.x];
  cluster.sync();
}

void try_exchanges(unsigned size) {
  const unsigned blocks = 3 * size;
  std::vector<unsigned> words;
  for (unsigned i = 0; i < blocks * kThreads; ++i) words.push_back(word_of(i / kThreads, i % kThreads));
  DeviceArray<unsigned> device_words(words);
  for (int way = 0; way < kWays; ++way) {
    std::vector<unsigned> expected;
    for (unsigned i = 0; i < words.size(); ++i) {
      const unsigned block = i / kThreads, before = block / size * size + (block + size - 1) % size;
      expected.push_back(word_of(way >= kMulticastBytes ? before / 2 * 2 : before, i % kThreads));
    }
    DeviceArray<unsigned> out(words.size());
    launch(exchange, blocks, size, kThreads, sizeof(Shared), Way(way), device_words.data(),
           matrix_map(device_words.data(), blocks, kThreads, 1, kThreads, false), out.data());
    compare("way " + std::to_string(way) + " in clusters of " + std::to_string(size), out.to_host(),
            expected);
  }
}

/// Warps that have exited count as arrived, and the others work between arriving and waiting.
__global__ void __cluster_dims__(2) split_barrier(unsigned* out) {
  __shared__ unsigned mark;
  const cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x >= 32) return;
  for (int i = 0; i < 100 * blockIdx.x; ++i) __nanosleep(10);
  mark = 7 + blockIdx.x;
  auto token = cluster.barrier_arrive();
  out[2 + blockIdx.x] = 1;
  cluster.barrier_wait(std::move(token));
  out[blockIdx.x] = *cluster.map_shared_rank(&mark, 1 - blockIdx.x);
  cluster.sync();
}

/// The lanes of a warp reach the barrier from two places.
__global__ void __cluster_dims__(2) divergent_barrier(unsigned* out) {
  __shared__ unsigned mark;
  mark = 7 + blockIdx.x;
  if (threadIdx.x % 3 == 0) {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  } else {
    asm volatile("barrier.cluster.arrive;" ::: "memory");
    out[2 + blockIdx.x] = 1;
    asm volatile("barrier.cluster.wait;" ::: "memory");
  }
  out[blockIdx.x] = *cg::this_cluster().map_shared_rank(&mark, 1 - blockIdx.x);
  cg::this_cluster().sync();
}

int main() {
  for (const dim3 size : {dim3(1), dim3(2), dim3(7), dim3(2, 3), dim3(2, 2, 2), dim3(1, 3, 5)})
    try_positions(size);
  for (const unsigned size : {2, 6, 16}) try_exchanges(size);
  for (const auto kernel : {split_barrier, divergent_barrier}) {
    DeviceArray<unsigned> out(4);
    kernel<<<2, 96>>>(out);
    compare(kernel == split_barrier ? "the split barrier" : "the divergent barrier", out.to_host(),
            {8, 7, 1, 1});
  }
  return verdict();
}
