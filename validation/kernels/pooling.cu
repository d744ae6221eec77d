// Two layers of a vision network on planes of floats: overlapping max pooling, and batch normalisation.
// Family: inference
#include "harness.cuh"

constexpr int kImages = 6, kChannels = 192, kSide = 56, kPlane = kSide * kSide, kPooled = kSide / 2;

__host__ __device__ float pooled(const float* in, int i) {
  const int x = i % kPooled * 2, y = i / kPooled % kPooled * 2;
  const float* plane = in + i / (kPooled * kPooled) * kPlane;
  float most = -INFINITY;
  for (int row = max(y - 1, 0); row <= y + 1; ++row) {
    for (int column = max(x - 1, 0); column <= x + 1; ++column)
      most = fmaxf(most, plane[row * kSide + column]);
  }
  return most;
}

__global__ void max_pool(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = pooled(in, i);
}

__host__ __device__ int place(int channel, int i) {
  return (i / kPlane * kChannels + channel) * kPlane + i % kPlane;
}

__global__ void batch_norm(const float* in, float* out) {
  constexpr int kCount = kImages * kPlane;
  __shared__ float2 partial[16];
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) {
    const float value = in[place(blockIdx.x, i)];
    sum += value;
    squares += value * value;
  }
  const float2 own{warp_sum(sum), warp_sum(squares)};
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = own;
  __syncthreads();
  const float2 some = threadIdx.x % 32 < 16 ? partial[threadIdx.x % 32] : float2{};
  const float mean = warp_sum(some.x) / kCount, scale = rsqrtf(warp_sum(some.y) / kCount - mean * mean);
  for (int i = threadIdx.x; i < kCount; i += blockDim.x)
    out[place(blockIdx.x, i)] = (in[place(blockIdx.x, i)] - mean) * scale;
}

int main() {
  const auto in = Random().reals(kImages * kChannels * kPlane, -1, 3);
  DeviceArray<float> device_in(in), small(in.size() / 4), normal(in.size());

  max_pool<<<in.size() / 4 / 256, 256>>>(device_in, small);
  check("max_pool", small, [&](int i) { return pooled(in.data(), i); });

  batch_norm<<<kChannels, 512>>>(device_in, normal);
  std::vector<double> means(kChannels), squares(kChannels);
  for (std::size_t i = 0; i < in.size(); ++i) {
    means[i / kPlane % kChannels] += double(in[i]) / (kImages * kPlane);
    squares[i / kPlane % kChannels] += double(in[i]) * in[i] / (kImages * kPlane);
  }
  const auto expected = [&](int i) {
    const int channel = i / kPlane % kChannels;
    return (in[i] - means[channel]) / std::sqrt(squares[channel] - means[channel] * means[channel]);
  };
  check("batch_norm", normal, expected, 1e-4);
}
