// A Bloom filter of 4 MiB with three hashes: building it by atomics, and testing keys until a bit is missing.
// Family: irregular
#include "harness.cuh"

constexpr unsigned kBits = 1 << 25, kHashes = 3;

__host__ __device__ unsigned bit_of(unsigned long long key, unsigned hash) {
  key = (key + hash) * 0x9e3779b97f4a7c15;
  return (key ^ key >> 31) * 0xbf58476d1ce4e5b9 >> 32 & (kBits - 1);
}

__global__ void add_keys(const unsigned long long* keys, unsigned* words) {
  const unsigned long long key = keys[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned hash = 0; hash < kHashes; ++hash)
    atomicOr(&words[bit_of(key, hash) / 32], 1u << bit_of(key, hash) % 32);
}

__host__ __device__ bool may_hold(const unsigned* words, unsigned long long key) {
  for (unsigned hash = 0; hash < kHashes; ++hash) {
    if ((words[bit_of(key, hash) / 32] >> bit_of(key, hash) % 32 & 1) == 0) return false;
  }
  return true;
}

__global__ void test_keys(const unsigned long long* keys, const unsigned* words, char* found) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  found[i] = may_hold(words, keys[i]);
}

int main() {
  const int added = 1 << 18, tested = 1 << 20;
  const auto keys = Random().integers<unsigned long long>(tested, 0, 1 << 30);
  DeviceArray<unsigned long long> device_keys(keys);
  DeviceArray<unsigned> words(kBits / 32);
  DeviceArray<char> found(tested);

  add_keys<<<added / 256, 256>>>(device_keys, words);
  test_keys<<<tested / 256, 256>>>(device_keys, words, found);
  std::vector<unsigned> expected(kBits / 32);
  for (int i = 0; i < added; ++i) {
    for (unsigned hash = 0; hash < kHashes; ++hash)
      expected[bit_of(keys[i], hash) / 32] |= 1u << bit_of(keys[i], hash) % 32;
  }
  check("bloom_filter", found, [&](int i) { return may_hold(expected.data(), keys[i]); });
}
