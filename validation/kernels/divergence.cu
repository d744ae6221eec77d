// Lanes that leave a loop at different times, and lanes that take different sides of a branch.
// Family: basic
#include "harness.cuh"

__host__ __device__ int collatz_steps(std::uint64_t value) {
  int steps = 0;
  for (; value != 1; ++steps) value = value % 2 ? 3 * value + 1 : value / 2;
  return steps;
}

__host__ __device__ unsigned wander(unsigned state, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    const unsigned choice = state >> 30, repeats = 1 + (state >> 8) % 4;
    if (choice == 0) {
      for (unsigned i = 0; i < repeats; ++i) state = state * 1664525 + 1013904223;
    } else if (choice == 1) {
      state ^= state << 13;
      state ^= state >> 17;
      state ^= state << 5;
    } else if (choice == 2) {
      state = (state ^ state >> 16) * 0x45d9f3b + state / (repeats + 2);
    } else {
      do state = state * 22695477 + 1;
      while (state >> 30 == 3);
    }
  }
  return state;
}

__global__ void uneven_loops(const unsigned* starts, int* steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  steps[i] = collatz_steps(starts[i]);
}

__global__ void four_way_branch(int rounds, const unsigned* starts, unsigned* ends) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  ends[i] = wander(starts[i], rounds);
}

int main() {
  const int blocks = 128, threads = 192, n = blocks * threads, rounds = 48;
  const auto starts = Random().integers<unsigned>(n, 1, 2'000'000'000);
  DeviceArray<unsigned> device_starts(starts), ends(n);
  DeviceArray<int> steps(n);

  uneven_loops<<<blocks, threads>>>(device_starts, steps);
  check("uneven_loops", steps, [&](int i) { return collatz_steps(starts[i]); });
  four_way_branch<<<blocks, threads>>>(rounds, device_starts, ends);
  check("four_way_branch", ends, [&](int i) { return wander(starts[i], rounds); });
}
