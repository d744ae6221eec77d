// Blocks read parts of a buffer in turn, with no reuse in L1 (RRZE's gpu-l2-cache). Each reads 128 KiB here,
// and 512 KiB there. Usage: footprint KIB
#include "figure.cuh"

constexpr int kThreads = 1024, kTrips = 8, kBlockBytes = 16 * kThreads * kTrips;

__global__ void read_parts(int parts, int first_block, const double* __restrict__ buffer, double* out) {
  const int part = (first_block + blockIdx.x) % parts;
  double sum = 0;
#pragma unroll
  for (int i = 0; i < kTrips; ++i) {
    const int at = 2 * kThreads * (parts * i + part) + threadIdx.x;
    sum += buffer[at] * buffer[at + kThreads];
  }
  if (sum == 1233) *out = sum;
}

int main(int argc, char** argv) {
  require(argc == 2, "usage: footprint KIB");
  const int parts = std::atoi(argv[1]) / (kBlockBytes >> 10),
            wave = sm_count() * blocks_per_sm(read_parts, kThreads);
  DeviceArray<double> buffer(parts * (kBlockBytes / 8)), out(1);
  int done = 0;
  // Two passes bring most lines into both halves of a split L2.
  for (const int blocks : {std::max(2 * parts, wave), wave, 3 * wave}) {
    read_parts<<<blocks, kThreads>>>(parts, done, buffer, out);
    done += blocks;
  }
  print_recipe(Caches::Warm, {0, -1, 1}, 2.0 * wave * kBlockBytes);
}
