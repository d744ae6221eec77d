// A hash table with linear probing: inserts by compare-and-swap, then look-ups of which half miss.
// Family: irregular
// Polls or races: insert
#include "harness.cuh"

constexpr unsigned kSlots = 1 << 20;

/// One to one, and 0 only for 0, which marks an empty slot.
__host__ __device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x45d9f3b;
  x = (x ^ x >> 16) * 0x45d9f3b;
  return x ^ x >> 16;
}

/// The slot that holds `key`, or the empty one where it belongs.
__host__ __device__ unsigned probe(const unsigned* table, unsigned key) {
  unsigned slot = scramble(key) % kSlots;
  while (table[slot] != key && table[slot] != 0) slot = (slot + 1) % kSlots;
  return slot;
}

__global__ void insert(const unsigned* keys, unsigned* table) {
  const unsigned key = keys[blockIdx.x * blockDim.x + threadIdx.x];
  unsigned slot = scramble(key) % kSlots;
  while (atomicCAS(&table[slot], 0, key) != 0) slot = (slot + 1) % kSlots;
}

__global__ void look_up(const unsigned* keys, const unsigned* table, unsigned char* found) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  found[i] = table[probe(table, keys[i])] != 0;
}

int main() {
  const int n = 1 << 19;
  std::vector<unsigned> keys(2 * n), reference(kSlots);
  for (int i = 0; i < 2 * n; ++i) keys[i] = scramble(i + 1);
  DeviceArray<unsigned> device_keys(keys), table(kSlots);

  insert<<<n / 256, 256>>>(device_keys, table);
  const auto filled = table.to_host();
  for (int i = 0; i < n; ++i) check_value("insert", i, filled[probe(filled.data(), keys[i])], keys[i]);
  std::puts("insert: correct");

  // The order of inserts decides how long each probe is, so look in a table that is the same on every run.
  for (int i = 0; i < n; ++i) reference[probe(reference.data(), keys[i])] = keys[i];
  DeviceArray<unsigned> device_reference(reference);
  DeviceArray<unsigned char> found(2 * n);
  look_up<<<2 * n / 256, 256>>>(device_keys, device_reference, found);
  check("look_up", found, [&](int i) { return i < n; });
}
