// CUB's sum of a whole array, and of many segments of uneven length.
// Family: library
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <numeric>

#include "scratch.cuh"

int main() {
  const int n = 8'000'000, segments = 4000;
  Random random;
  const auto in = random.integers<int>(n, -100, 200);
  std::vector<int> offsets{0};
  for (int i = 0; i < segments; ++i) offsets.push_back(offsets.back() + random.below(n / segments));
  DeviceArray<int> device_in(in), device_offsets(offsets), total(1), totals(segments);
  const auto sum = [&](int first, int last) {
    return std::accumulate(in.begin() + first, in.begin() + last, 0);
  };

  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, device_in.data(), total.data(), n);
  });
  check("sum", total, [&](int) { return sum(0, n); });

  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, device_in.data(), totals.data(), segments,
                                           device_offsets.data(), device_offsets.data() + 1);
  });
  check("segmented sum", totals, [&](int i) { return sum(offsets[i], offsets[i + 1]); });
}
