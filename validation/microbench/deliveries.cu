// How fast L2 delivers distinct lines to a pair of SMs, to one GPC and to all: by loads, TMA and multicast.
// Polls or races: deliver
#include <cooperative_groups.h>

#include "../kernels/hopper.cuh"
#include "microbench.cuh"

constexpr int kTiles = 4, kTileBytes = 16384, kRounds = 48, kThreads = 1024;
constexpr int kRowWords = 32, kTileRows = kTileBytes / 4 / kRowWords;

struct Shared {
  char tiles[2 * kTiles][kTileBytes];
  Mbarrier full[2 * kTiles];
};

enum Way { kLoads, kCopies, kMulticasts };

/// Each block reads its own tiles over and over. A multicast also goes to the other block of a pair, but only
/// its sender waits for it.
template <Way kWay, int Cluster, int Blocks>
__global__ void deliver(const __grid_constant__ CUtensorMap map, const int4* data, float* sink) {
  if (kWay == kLoads) {
    int sum = 0;
    data += blockIdx.x * kTiles * kThreads + threadIdx.x;
#pragma unroll 1
    for (int round = 0; round < kRounds; ++round) {
      for (int tile = 0; tile < kTiles; ++tile) {
        const int4 value = __ldcg(data + tile * kThreads);
        sum += value.x + value.y + value.z + value.w;
      }
      data += sum;
    }
    return keep(sum, sink);
  }
  Shared& shared = dynamic_shared<Shared>();
  if (threadIdx.x < 2 * kTiles) shared.full[threadIdx.x].init(1);
  cooperative_groups::this_cluster().sync();
  const int rank = blockIdx.x % Cluster, own = rank % 2 * kTiles, other = kTiles - own;
  for (int round = 0; round <= kRounds && threadIdx.x == 0; ++round) {
    for (int tile = 0; tile < kTiles; ++tile) {
      Mbarrier& full = shared.full[own + tile];
      full.wait(round - 1);
      if (round == kRounds) continue;
      full.arrive_expecting(kTileBytes);
      const int row = (blockIdx.x * kTiles + tile) * kTileRows;
      if (kWay == kCopies) load_tile(shared.tiles[own + tile], map, 0, row, full);
      if (kWay == kMulticasts) {
        if (round == 0) shared.full[other + tile].arrive_expecting(kRounds * kTileBytes);
        multicast_tile(shared.tiles[own + tile], map, 0, row, full, 3 << rank / 2 * 2);
      }
    }
  }
  for (int tile = 0; tile < kTiles && kWay == kMulticasts && threadIdx.x == 0; ++tile)
    shared.full[other + tile].wait(0);
  cooperative_groups::this_cluster().sync();
}

template <int Cluster, int Blocks>
void run(const CUtensorMap& map, const int4* data, float* sink) {
  for (const auto kernel : {deliver<kLoads, Cluster, Blocks>, deliver<kCopies, Cluster, Blocks>,
                            deliver<kMulticasts, Cluster, Blocks>}) {
    launch(kernel, Blocks, Cluster, kThreads, sizeof(Shared), map, data, sink);
  }
}

int main() {
  constexpr int kRows = kSms * kTiles * kTileRows;
  DeviceArray<int> data(kRows * kRowWords);
  DeviceArray<float> sink(1);
  const CUtensorMap map = matrix_map(data.data(), kRows, kRowWords, kTileRows, kRowWords, true);
  run<2, 2>(map, data.as<const int4>(), sink);
  run<16, 16>(map, data.as<const int4>(), sink);
  run<2, kSms>(map, data.as<const int4>(), sink);
  finish();
}
