// Bilinear enlargement of an RGBA image, and a box blur of its rows through shared memory.
// Family: scientific
#include <algorithm>

#include "harness.cuh"

constexpr int kSmall = 640, kLarge = 1280, kRadius = 6, kThreads = 256;

__host__ __device__ int clamped(int value, int size) {
  return value < 0 ? 0 : value < size ? value : size - 1;
}

/// In fixed point, so that host and device agree.
__host__ __device__ unsigned enlarged(const unsigned* image, int x, int y) {
  const int fine_x = x * 256 * kSmall / kLarge, fine_y = y * 256 * kSmall / kLarge;
  const int left = fine_x >> 8, top = fine_y >> 8, right = clamped(left + 1, kSmall),
            bottom = clamped(top + 1, kSmall);
  const unsigned corners[] = {image[top * kSmall + left], image[top * kSmall + right],
                              image[bottom * kSmall + left], image[bottom * kSmall + right]};
  const unsigned across = fine_x & 255, down = fine_y & 255;
  unsigned pixel = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const auto row = [&](int first) {
      return (corners[first] >> shift & 255) * (256 - across) + (corners[first + 1] >> shift & 255) * across;
    };
    pixel |= (row(0) * (256 - down) + row(2) * down) >> 16 << shift;
  }
  return pixel;
}

__global__ void enlarge(const unsigned* image, unsigned* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * kLarge + x] = enlarged(image, x, y);
}

__global__ void blur_green(const unsigned* image, float* out) {
  __shared__ float line[kThreads + 2 * kRadius];
  const int first = blockIdx.x * kThreads, row = blockIdx.y * kLarge;
  for (int i = threadIdx.x; i < kThreads + 2 * kRadius; i += kThreads)
    line[i] = image[row + clamped(first + i - kRadius, kLarge)] >> 8 & 255;
  __syncthreads();
  float sum = 0;
  for (int i = 0; i <= 2 * kRadius; ++i) sum += line[threadIdx.x + i];
  out[row + first + threadIdx.x] = sum;
}

int main() {
  std::vector<unsigned> image(kSmall * kSmall);
  std::generate(image.begin(), image.end(), [random = Random()]() mutable { return random.bits(); });
  DeviceArray<unsigned> device_image(image), large(kLarge * kLarge);
  DeviceArray<float> blurred(kLarge * kLarge);

  enlarge<<<dim3(kLarge / 32, kLarge / 8), dim3(32, 8)>>>(device_image, large);
  check("enlarge", large, [&](int i) { return enlarged(image.data(), i % kLarge, i / kLarge); });
  blur_green<<<dim3(kLarge / kThreads, kLarge), kThreads>>>(large, blurred);
  const std::vector<unsigned> pixels = large.to_host();
  check("blur_green", blurred, [&](int i) {
    int sum = 0;
    for (int step = -kRadius; step <= kRadius; ++step)
      sum += pixels[i - i % kLarge + clamped(i % kLarge + step, kLarge)] >> 8 & 255;
    return sum;
  });
}
