// One block loads from L1 with a stride between its lanes, or as a block of some width over rows of 4,098
// elements (RRZE's gpu-strides).
// Usage: strides float|double stride|width N
#include "figure.cuh"

constexpr int kThreads = 1024, kPitch = 4098, kLoadsInTrip = 8;

template <class T>
__global__ void strided(int trips, int stride, int pitch, int zero, const T* __restrict__ in, T* out) {
  in += threadIdx.x % 64 * stride + (threadIdx.y % 32 + 1) * pitch;
  T sum = 0;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    for (int i = 0; i < 4 * kLoadsInTrip; i += 8) sum += in[i] * in[i + 4];
    in += zero;
  }
  if (sum == 1233) *out = sum;
}

template <class T>
void run(bool by_stride, int n) {
  const int trips = 64;
  DeviceArray<T> in(34 * kPitch), out(1);
  for (const int count : {4, 4 + trips}) {
    strided<T><<<1, by_stride ? dim3(kThreads) : dim3(n, kThreads / n)>>>(count, by_stride ? n : 1,
                                                                          by_stride ? 0 : kPitch, 0, in, out);
  }
  print_recipe(Caches::Cold, {-1, 1}, trips * kLoadsInTrip * kThreads / 32);
}

int main(int argc, char** argv) {
  require(argc == 4, "usage: strides float|double stride|width N");
  (argv[1] == std::string("float") ? run<float> : run<double>)(argv[2] == std::string("stride"),
                                                               std::atoi(argv[3]));
}
