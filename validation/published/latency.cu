// One thread follows pointers through a random cycle of 128-byte lines.
// Usage: latency KIB, or 0 for lines that no cache holds
#include <numeric>

#include "figure.cuh"

__global__ void chase(int loads, void** start, void** end) {
  void** at = start;
#pragma unroll 32
  for (int i = 0; i < loads; ++i)
    at = reinterpret_cast<void**>(__ldca(reinterpret_cast<unsigned long long*>(at)));
  *end = at;
}

int main(int argc, char** argv) {
  require(argc == 2, "usage: latency KIB");
  const int kib = std::atoi(argv[1]), lines = (kib != 0 ? kib : 32 << 10) * 8, loads = 2048;
  std::vector<int> order(lines);
  std::iota(order.begin(), order.end(), 0);
  Random random;
  for (int i = lines - 1; i > 1; --i) std::swap(order[i], order[1 + random.below(i)]);
  DeviceArray<void*> chain(16 * lines), end(1);
  std::vector<void*> pointers(16 * lines);
  for (int i = 0; i < lines; ++i) pointers[16 * order[i]] = chain + 16 * order[(i + 1) % lines];
  cuda_check(cudaMemcpy(chain, pointers.data(), 128 * lines, cudaMemcpyHostToDevice));

  // Where the lines are meant to be cached, a first round brings them in.
  const int first = kib != 0 ? lines : 32;
  chase<<<1, 1>>>(first, chain, end);
  chase<<<1, 1>>>(first + loads, chain, end);
  print_recipe(Caches::Cold, {-1, 1}, loads);
}
