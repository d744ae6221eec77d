#include <math.h>

#include <cstdio>

__global__ void root(float x) { printf("device %.3f\n", rsqrtf(x)); }

int main(int argc, char**) {
  root<<<1, 1>>>(4);
  cudaDeviceSynchronize();
  std::printf("host %.3f\n", rsqrt(16.0 * argc));
}
