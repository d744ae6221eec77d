// Inclusive prefix sum in two passes: the total of each segment, then a scan of each from its offset.
// Family: basic
#include "harness.cuh"

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / 32;

/// The sum of `value` over the block's threads up to this one; `total` is that over all of them.
__device__ int block_scan(int value, int& total) {
  __shared__ int warp_totals[kWarps];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int offset = 1; offset < 32; offset *= 2) {
    const int lower = __shfl_up_sync(kFullWarp, value, offset);
    if (lane >= offset) value += lower;
  }
  if (lane == 31) warp_totals[warp] = value;
  __syncthreads();
  total = 0;
  for (int other = 0; other < kWarps; ++other) {
    if (other == warp) value += total;
    total += warp_totals[other];
  }
  __syncthreads();
  return value;
}

__global__ void sum_segments(int segment, const int4* in, int* totals) {
  int sum = 0, total;
  for (int i = threadIdx.x; i < segment; i += kThreads) {
    const int4 four = in[blockIdx.x * segment + i];
    sum += four.x + four.y + four.z + four.w;
  }
  block_scan(sum, total);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

__global__ void scan_segments(int segment, const int4* in, const int* totals, int4* out) {
  int earlier = 0, carry;
  for (int i = threadIdx.x; i < blockIdx.x; i += kThreads) earlier += totals[i];
  block_scan(earlier, carry);

  for (int i = threadIdx.x; i < segment; i += kThreads) {
    int4 four = in[blockIdx.x * segment + i];
    four.y += four.x;
    four.z += four.y;
    four.w += four.z;
    int total;
    const int before = carry + block_scan(four.w, total) - four.w;
    out[blockIdx.x * segment + i] = {before + four.x, before + four.y, before + four.z, before + four.w};
    carry += total;
  }
}

int main() {
  const int n = 1 << 23, blocks = 512, segment = n / 4 / blocks;
  const auto in = Random().integers<int>(n, 0, 100);
  DeviceArray<int> device_in(in), totals(blocks), out(n);

  sum_segments<<<blocks, kThreads>>>(segment, device_in.as<int4>(), totals);
  scan_segments<<<blocks, kThreads>>>(segment, device_in.as<int4>(), totals, out.as<int4>());
  int sum = 0;
  check("scan", out, [&](int i) { return sum += in[i]; });
}
