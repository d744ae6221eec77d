// CUB's radix sort of pairs by 16-bit keys.
// Family: library
// Polls or races: Onesweep
#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <numeric>

#include "scratch.cuh"

int main() {
  const int n = 600'000;
  const auto keys = Random().integers<unsigned>(n, 0, 0xffff);
  std::vector<int> order(n);
  std::iota(order.begin(), order.end(), 0);
  DeviceArray<unsigned> device_keys(keys), sorted_keys(n);
  DeviceArray<int> device_order(order), sorted_order(n);

  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, device_keys.data(), sorted_keys.data(),
                                           device_order.data(), sorted_order.data(), n, 0, 16);
  });
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  check("sorted values", sorted_order, order);
  check("sorted keys", sorted_keys, [&](int i) { return keys[order[i]]; });
}
