// Picks each token's eight best of 128 experts, a warp for each token, by warp-wide maxima.
// Family: inference
#include <algorithm>
#include <functional>

#include "harness.cuh"

constexpr int kExperts = 128, kChosen = 8, kEach = kExperts / 32;

/// Orders by score, then by expert.
__host__ __device__ int ranking(short score, int expert) { return score * kExperts + expert; }

__global__ void route(const short* scores, int* choices) {
  const int token = blockIdx.x * blockDim.y + threadIdx.y, lane = threadIdx.x;
  int own[kEach], choice = 0;
  for (int i = 0; i < kEach; ++i) own[i] = ranking(scores[token * kExperts + 32 * i + lane], 32 * i + lane);
  for (int place = 0; place < kChosen; ++place) {
    int best = -1;
    for (int rank : own) best = max(best, rank);
    best = __reduce_max_sync(kFullWarp, best);
    for (int& rank : own) rank = rank == best ? -1 : rank;
    if (lane == place) choice = best % kExperts;
  }
  if (lane < kChosen) choices[token * kChosen + lane] = choice;
}

int main() {
  const int tokens = 32768;
  const auto scores = Random().integers<short>(tokens * kExperts, 0, 30'000);
  DeviceArray<short> device_scores(scores);
  DeviceArray<int> choices(tokens * kChosen);

  route<<<tokens / 8, dim3(32, 8)>>>(device_scores, choices);
  int ranks[kExperts];
  check("route", choices, [&](int i) {
    if (i % kChosen == 0) {
      for (int e = 0; e < kExperts; ++e) ranks[e] = ranking(scores[i / kChosen * kExperts + e], e);
      std::partial_sort(ranks, ranks + kChosen, ranks + kExperts, std::greater());
    }
    return ranks[i % kChosen] % kExperts;
  });
}
