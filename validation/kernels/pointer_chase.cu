// Chains of dependent loads through tables that fit L1, fit L2, and come from DRAM: bound by latency.
// Family: basic
#include "harness.cuh"

__global__ void pointer_chase(int steps, int spacing, const unsigned* next, unsigned* ends) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned position = thread * spacing;
  for (int step = 0; step < steps; ++step) position = next[position];
  ends[thread] = position;
}

void chase(unsigned entries, int blocks, int steps) {
  // With a power of two of entries, this congruence visits them all in one cycle.
  std::vector<unsigned> next(entries);
  for (unsigned i = 0; i < entries; ++i) next[i] = (i * 1664525 + 1013904223) % entries;
  const int threads = blocks * 32, spacing = (entries / threads - 1) | 1;
  DeviceArray<unsigned> device_next(next), ends(threads);

  pointer_chase<<<blocks, 32>>>(steps, spacing, device_next, ends);
  check("pointer_chase", ends, [&](int thread) {
    unsigned position = thread * spacing;
    for (int step = 0; step < steps; ++step) position = next[position];
    return position;
  });
}

int main() {
  chase(1 << 12, 128, 768);
  chase(1 << 19, 128, 128);
  chase(1 << 23, 128, 64);
}
