// Local alignment scores, a warp for each read: a wavefront passed on by shuffles, with DPX maxima.
// Family: scientific
#include <algorithm>

#include "harness.cuh"

constexpr int kMatch = 2, kMismatch = -1, kGap = -2;

__global__ void align(int length, const char* reference, const char* reads, int* scores) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x, lane = thread % 32;
  const char base = reads[thread];
  int score = 0, diagonal = 0, best = 0;
  for (int step = 0; step < length + 31; ++step) {
    int above = __shfl_up_sync(kFullWarp, score, 1);
    if (lane == 0) above = 0;
    const int position = step - lane;
    if (position >= 0 && position < length) {
      const int paired = diagonal + (base == reference[position] ? kMatch : kMismatch);
      score = __vimax3_s32_relu(paired, above + kGap, score + kGap);
      best = max(best, score);
    }
    diagonal = above;
  }
  best = __reduce_max_sync(kFullWarp, best);
  if (lane == 0) scores[thread / 32] = best;
}

int main() {
  const int count = 1024, length = 256;
  Random random;
  const auto reference = random.integers<char>(length, 0, 3), reads = random.integers<char>(32 * count, 0, 3);
  DeviceArray<char> device_reference(reference), device_reads(reads);
  DeviceArray<int> scores(count);

  align<<<count / 4, 128>>>(length, device_reference, device_reads, scores);
  check("align", scores, [&](int read) {
    int table[33][length + 1] = {}, best = 0;
    for (int i = 1; i <= 32; ++i) {
      for (int j = 1; j <= length; ++j) {
        const int pair = reads[32 * read + i - 1] == reference[j - 1] ? kMatch : kMismatch;
        table[i][j] =
            std::max({0, table[i - 1][j - 1] + pair, table[i - 1][j] + kGap, table[i][j - 1] + kGap});
        best = std::max(best, table[i][j]);
      }
    }
    return best;
  });
}
