// Many steps of diffusion round a ring in one cooperative launch, with the whole grid meeting after each.
// Family: synchronisation
// Polls or races: diffuse
#include <cooperative_groups.h>

#include "harness.cuh"

__host__ __device__ unsigned diffused(int n, const unsigned* ring, int i) {
  return (ring[(i + n - 300) % n] + 2 * ring[i] + ring[(i + 300) % n]) / 4;
}

__global__ void diffuse(int n, int steps, unsigned* even, unsigned* odd) {
  const auto grid = cooperative_groups::this_grid();
  for (int step = 0; step < steps; ++step) {
    const unsigned* from = step % 2 ? odd : even;
    unsigned* to = step % 2 ? even : odd;
    for (int i = grid.thread_rank(); i < n; i += grid.size()) to[i] = diffused(n, from, i);
    grid.sync();
  }
}

int main() {
  int n = 1 << 16, steps = 12;
  auto ring = Random().integers<unsigned>(n, 0, 1'000'000);
  DeviceArray<unsigned> even(ring), odd(n);

  unsigned *even_data = even, *odd_data = odd;
  void* arguments[] = {&n, &steps, &even_data, &odd_data};
  cuda_check(cudaLaunchCooperativeKernel(diffuse, 128, 256, arguments));
  for (int step = 0; step < steps; ++step) {
    const auto before = ring;
    for (int i = 0; i < n; ++i) ring[i] = diffused(n, before.data(), i);
  }
  check("diffuse", even, ring);
}
