// Gathers every 2nd, 8th and 32nd float: the wider the stride, the less of each sector and line is used.
// Family: basic
#include "harness.cuh"

__global__ void strided_copy(int n, int stride, const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i * stride];
}

int main() {
  const auto in = Random().reals(1 << 24, -1, 1);
  DeviceArray<float> device_in(in);

  const auto copy = [&](int n, int stride) {
    DeviceArray<float> out(n);
    strided_copy<<<divide_up(n, 256), 256>>>(n, stride, device_in, out);
    check("strided_copy", out, [&](int i) { return in[i * stride]; });
  };
  copy(1 << 22, 2);
  copy(1 << 20, 8);
  copy(1 << 19, 32);
}
