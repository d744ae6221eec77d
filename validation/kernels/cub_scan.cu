// CUB's device-wide prefix sum.
// Family: library
// Polls or races: DeviceScanKernel
#include <cub/device/device_scan.cuh>

#include "scratch.cuh"

int main() {
  const int n = 4'000'000;
  const auto in = Random().integers<int>(n, -100, 200);
  DeviceArray<int> device_in(in), out(n);

  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, device_in.data(), out.data(), n);
  });
  int sum = 0;
  check("inclusive sum", out, [&](int i) { return sum += in[i]; });
}
