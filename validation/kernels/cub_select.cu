// CUB's device-wide selection by a predicate.
// Family: library
// Polls or races: DeviceSelectSweepKernel
#include <algorithm>
#include <cub/device/device_select.cuh>

#include "scratch.cuh"

struct IsSmall {
  __host__ __device__ bool operator()(int value) const { return value < 300; }
};

int main() {
  const int n = 4'000'000;
  const auto in = Random().integers<int>(n, 0, 999);
  std::vector<int> expected;
  std::copy_if(in.begin(), in.end(), std::back_inserter(expected), IsSmall());
  DeviceArray<int> device_in(in), out(expected.size()), count(1);

  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, device_in.data(), out.data(), count.data(), n, IsSmall());
  });
  check("count", count, [&](int) { return expected.size(); });
  check("selection", out, expected);
}
