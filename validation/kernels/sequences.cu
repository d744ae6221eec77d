// DNA of two bits a base: counting words of eight by atomics, and a probe's best match in each stretch.
// Family: irregular
// Held out: written and measured after the last change to the model
#include "harness.cuh"

constexpr int kWords = 1 << 16, kBasesInWord = 16, kProbes = 40;

__host__ __device__ unsigned window(const unsigned* bases, int word, int offset) {
  return (static_cast<unsigned long long>(bases[word + 1]) << 32 | bases[word]) >> 2 * offset;
}

__global__ void count_words(const unsigned* bases, int* counts) {
  const int word = blockIdx.x * blockDim.x + threadIdx.x;
  for (int offset = 0; offset < kBasesInWord; ++offset)
    atomicAdd(&counts[window(bases, word, offset) & 0xffff], 1);
}

__host__ __device__ unsigned differing(unsigned a, unsigned b) {
  return ((a ^ b) | (a ^ b) >> 1) & 0x55555555;
}

__global__ void best_matches(const unsigned* bases, const unsigned* probes, int* fewest) {
  const int word = blockIdx.x * blockDim.x + threadIdx.x;
  int best = kBasesInWord;
  for (int probe = 0; probe < kProbes; ++probe) {
    for (int offset = 0; offset < kBasesInWord; ++offset)
      best = min(best, __popc(differing(window(bases, word, offset), probes[probe])));
  }
  fewest[word] = best;
}

int main() {
  Random random;
  std::vector<unsigned> bases(kWords + 1);
  for (unsigned& word : bases) word = random.bits();
  DeviceArray<unsigned> device_bases(bases);
  DeviceArray<int> counts(1 << 16), fewest(kWords / 2);

  count_words<<<kWords / 256, 256>>>(device_bases, counts);
  std::vector<int> expected(1 << 16);
  for (int i = 0; i < kWords * kBasesInWord; ++i)
    ++expected[window(bases.data(), i / kBasesInWord, i % kBasesInWord) & 0xffff];
  check("count_words", counts, expected);

  const int first_probe = kWords - kProbes;
  best_matches<<<kWords / 2 / 128, 128>>>(device_bases, device_bases + first_probe, fewest);
  check("best_matches", fewest, [&](int word) {
    int best = kBasesInWord;
    for (int i = 0; i < kProbes * kBasesInWord; ++i) {
      const unsigned probe = bases[first_probe + i / kBasesInWord];
      best = min(best, __builtin_popcount(differing(window(bases.data(), word, i % kBasesInWord), probe)));
    }
    return best;
  });
}
