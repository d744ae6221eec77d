// Histograms by atomics on global memory, and on a copy in each block's shared memory.
// Family: basic
#include "harness.cuh"

constexpr int kBins = 2048;

__global__ void histogram_global(int n, const int* keys, unsigned* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[keys[i]], 1);
}

__global__ void histogram_shared(int n, const int* keys, unsigned* bins) {
  __shared__ unsigned local[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) local[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&local[keys[i]], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) atomicAdd(&bins[bin], local[bin]);
}

int main() {
  const auto keys = Random().integers<int>(6 << 20, 0, kBins - 1);
  DeviceArray<int> device_keys(keys);
  const auto check_bins = [&](const char* what, const DeviceArray<unsigned>& bins, int n) {
    std::vector<unsigned> expected(kBins);
    for (int i = 0; i < n; ++i) ++expected[keys[i]];
    check(what, bins, [&](int bin) { return expected[bin]; });
  };

  const int few = 1 << 19;
  DeviceArray<unsigned> global_bins(kBins), shared_bins(kBins);
  histogram_global<<<few / 256, 256>>>(few, device_keys, global_bins);
  check_bins("histogram_global", global_bins, few);
  histogram_shared<<<256, 512>>>(keys.size(), device_keys, shared_bins);
  check_bins("histogram_shared", shared_bins, keys.size());
}
