// Two filters of a grey image: a median by sorting nine values, and an erosion by a disc.
// Family: scientific
// Held out: written and measured after the last change to the model
#include "harness.cuh"

constexpr int kSide = 1024, kRadius = 3;

__host__ __device__ int pixel(const unsigned char* image, int x, int y) {
  return image[min(max(y, 0), kSide - 1) * kSide + min(max(x, 0), kSide - 1)];
}

__host__ __device__ int median_at(const unsigned char* image, int x, int y) {
  int near[9];
  for (int i = 0; i < 9; ++i) near[i] = pixel(image, x + i % 3 - 1, y + i / 3 - 1);
  for (int i = 0; i < 5; ++i) {
    for (int j = i + 1; j < 9; ++j) {
      const int larger = max(near[i], near[j]);
      near[i] = min(near[i], near[j]);
      near[j] = larger;
    }
  }
  return near[4];
}

__host__ __device__ int least_in_disc(const unsigned char* image, int x, int y) {
  int least = 255;
  for (int dy = -kRadius; dy <= kRadius; ++dy) {
    for (int dx = -kRadius; dx <= kRadius; ++dx) {
      if (dx * dx + dy * dy <= kRadius * kRadius) least = min(least, pixel(image, x + dx, y + dy));
    }
  }
  return least;
}

__global__ void median(const unsigned char* image, unsigned char* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * kSide + x] = median_at(image, x, y);
}

__global__ void erode(const unsigned char* image, unsigned char* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * kSide + x] = least_in_disc(image, x, y);
}

int main() {
  const auto image = Random().integers<unsigned char>(kSide * kSide, 0, 255);
  DeviceArray<unsigned char> device_image(image), out(image.size());

  median<<<dim3(kSide / 16, kSide / 16), dim3(16, 16)>>>(device_image, out);
  check("median", out, [&](int i) { return median_at(image.data(), i % kSide, i / kSide); });

  erode<<<dim3(kSide / 32, kSide / 32), dim3(32, 32)>>>(device_image, out);
  check("erode", out, [&](int i) { return least_in_disc(image.data(), i % kSide, i / kSide); });
}
