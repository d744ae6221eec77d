// Prefix sum in one pass by decoupled look-back (Merrill and Garland, 2016): blocks wait on earlier blocks.
// Family: synchronisation
// Polls or races: lookback_scan
#include "harness.cuh"

constexpr int kThreads = 256, kEach = 16, kWarps = kThreads / 32;

// A tile's status is 0, or a sum with one of these flags.
constexpr unsigned kOwnSum = 1u << 30, kPrefixSum = 1u << 31, kSumBits = kOwnSum - 1;

struct alignas(16) Items {
  unsigned values[kEach];
};

/// The sum of all tiles before `tile`, found by one warp, 32 tiles at a time.
__device__ unsigned look_back(int tile, const volatile unsigned* statuses) {
  const int lane = threadIdx.x;
  unsigned sum = 0;
  for (int other = tile - 1 - lane;; other -= 32) {
    unsigned status;
    do status = other >= 0 ? statuses[other] : kPrefixSum;
    while (__any_sync(kFullWarp, status == 0));
    const unsigned complete = __ballot_sync(kFullWarp, status & kPrefixSum);
    const bool counts = complete == 0 || lane < __ffs(complete);
    sum += __reduce_add_sync(kFullWarp, counts ? status & kSumBits : 0);
    if (complete != 0) return sum;
  }
}

__global__ void lookback_scan(const Items* in, Items* out, int* tickets, volatile unsigned* statuses) {
  __shared__ int tile;
  __shared__ unsigned warp_totals[kWarps], earlier;
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  // Tiles go to blocks in the order in which they start, so none waits for one that cannot run.
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();

  Items items = in[tile * kThreads + threadIdx.x];
  for (int i = 1; i < kEach; ++i) items.values[i] += items.values[i - 1];
  unsigned running = items.values[kEach - 1];
  for (int offset = 1; offset < 32; offset *= 2) {
    const unsigned lower = __shfl_up_sync(kFullWarp, running, offset);
    if (lane >= offset) running += lower;
  }
  if (lane == 31) warp_totals[warp] = running;
  __syncthreads();

  if (warp == 0) {
    const unsigned total = __reduce_add_sync(kFullWarp, lane < kWarps ? warp_totals[lane] : 0);
    if (lane == 0) statuses[tile] = kOwnSum | total;
    const unsigned before = look_back(tile, statuses);
    if (lane == 0) {
      statuses[tile] = kPrefixSum | (before + total);
      earlier = before;
    }
  }
  __syncthreads();

  unsigned before = earlier + running - items.values[kEach - 1];
  for (int other = 0; other < warp; ++other) before += warp_totals[other];
  for (unsigned& value : items.values) value += before;
  out[tile * kThreads + threadIdx.x] = items;
}

int main() {
  const int tiles = 1024;
  const auto in = Random().integers<unsigned>(tiles * kThreads * kEach, 0, 100);
  DeviceArray<unsigned> device_in(in), out(in.size()), statuses(tiles);
  DeviceArray<int> tickets(1);

  lookback_scan<<<tiles, kThreads>>>(device_in.as<Items>(), out.as<Items>(), tickets, statuses.data());
  unsigned sum = 0;
  check("lookback_scan", out, [&](int i) { return sum += in[i]; });
}
