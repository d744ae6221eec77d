// One block on each SM reads the same buffer again and again (RRZE's gpu-cache).
// Usage: same_buffer KIB pairs|single
#include "figure.cuh"

template <int kThreads, bool kPairs>
__global__ void reread(int n, int rounds, int zero, const float* __restrict__ buffer, float* out) {
  float sum = 0;
  buffer += threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    buffer += zero;
    for (int first = 0; first < n; first += 16 * kThreads) {
#pragma unroll
      for (int i = 0; i < 16 * kThreads; i += kThreads)
        sum += kPairs ? buffer[first + i] * buffer[n + first + i] : buffer[first + i];
    }
    sum *= 1.3f;
  }
  if (sum == 1233) *out = sum;
}

int main(int argc, char** argv) {
  require(argc == 3, "usage: same_buffer KIB pairs|single");
  const int bytes = std::atoi(argv[1]) << 10, rounds = bytes > 256 << 10 ? 1 : (1 << 20) / bytes;
  const int few = rounds > 1 ? 4 : 1;  // until no warp still waits for L1 to fill
  DeviceArray<float> buffer(bytes / 4), out(1);
  for (const int count : {few, few + rounds}) {
    if (argv[2] == std::string("pairs")) {
      reread<512, true><<<sm_count(), 512>>>(bytes / 8, count, 0, buffer, out);
    } else {
      reread<256, false><<<sm_count(), 256>>>(bytes / 4, count, 0, buffer, out);
    }
  }
  print_recipe(Caches::Cold, {-1, 1}, 1.0 * bytes * rounds * sm_count());
}
