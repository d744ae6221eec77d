// Filtering with one atomic for each warp, and counting by key with one for each group of equal lanes.
// Family: irregular
// Polls or races: keep_multiples
#include <algorithm>

#include "harness.cuh"

/// The order of the atomics decides where each warp stores, and so how many sectors that takes.
__global__ void keep_multiples(const int* in, int* out, int* count) {
  const int value = in[blockIdx.x * blockDim.x + threadIdx.x], lane = threadIdx.x % 32;
  const bool keep = value % 3 == 0;
  const unsigned keepers = __ballot_sync(kFullWarp, keep);
  int first = 0;
  if (lane == 0) first = atomicAdd(count, __popc(keepers));
  first = __shfl_sync(kFullWarp, first, 0);
  if (keep) out[first + __popc(keepers & ((1u << lane) - 1))] = value;
}

__global__ void count_by_key(const int* in, int* counts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, key = i / 256 * 8 + in[i] % 8;
  const unsigned peers = __match_any_sync(kFullWarp, key);
  if (threadIdx.x % 32 == __ffs(peers) - 1) atomicAdd(&counts[key], __popc(peers));
}

int main() {
  const int n = 3 << 20, few = 1 << 20;
  const auto in = Random().integers<int>(n, 0, 1'000'000);
  DeviceArray<int> device_in(in), out(few), count(1), counts(n / 32);

  keep_multiples<<<few / 256, 256>>>(device_in, out, count);
  std::vector<int> expected, kept = out.to_host();
  std::copy_if(in.begin(), in.begin() + few, std::back_inserter(expected), [](int x) { return x % 3 == 0; });
  check("keep_multiples", count, [&](int) { return expected.size(); });
  kept.resize(expected.size());
  std::sort(kept.begin(), kept.end());
  std::sort(expected.begin(), expected.end());
  require(kept == expected, "keep_multiples: kept the wrong values");

  count_by_key<<<n / 256, 256>>>(device_in, counts);
  expected.assign(n / 32, 0);
  for (int i = 0; i < n; ++i) ++expected[i / 256 * 8 + in[i] % 8];
  check("count_by_key", counts, expected);
}
