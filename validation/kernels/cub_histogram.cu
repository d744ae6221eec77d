// CUB's histogram of floats in even bins.
// Family: library
// Polls or races: DeviceHistogramSweepKernel
#include <cub/device/device_histogram.cuh>

#include "scratch.cuh"

int main() {
  const int n = 6'000'000, count = 256;
  const auto samples = Random().integers<float>(n, 0, 4 * count - 1);
  DeviceArray<float> device_samples(samples);
  DeviceArray<int> bins(count);

  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, device_samples.data(), bins.data(), count + 1,
                                               0.0f, 4.0f * count, n);
  });
  std::vector<int> expected(count);
  for (float sample : samples) ++expected[int(sample) / 4];
  check("histogram", bins, expected);
}
