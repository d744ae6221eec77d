// A Sobel filter and a 3 x 3 median over an 8-bit image: byte loads, clamped borders, integer arithmetic.
// Family: scientific
#include <algorithm>

#include "harness.cuh"

constexpr int kWidth = 1536, kHeight = 1024;

__host__ __device__ int pixel(const unsigned char* image, int x, int y) {
  x = x < 0 ? 0 : x < kWidth ? x : kWidth - 1;
  y = y < 0 ? 0 : y < kHeight ? y : kHeight - 1;
  return image[y * kWidth + x];
}

__host__ __device__ int gradient(const unsigned char* image, int x, int y) {
  int across = 0, down = 0;
  for (int i = -1; i <= 1; ++i) {
    across += (2 - i * i) * (pixel(image, x + 1, y + i) - pixel(image, x - 1, y + i));
    down += (2 - i * i) * (pixel(image, x + i, y + 1) - pixel(image, x + i, y - 1));
  }
  return (abs(across) + abs(down)) / 8;
}

__global__ void sobel(const unsigned char* image, unsigned char* edges) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  edges[y * kWidth + x] = gradient(image, x, y);
}

__global__ void median(const unsigned char* image, unsigned char* smooth) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int values[9];
  for (int i = 0; i < 9; ++i) values[i] = pixel(image, x + i % 3 - 1, y + i / 3 - 1);
  for (int i = 0; i < 5; ++i) {
    for (int j = i + 1; j < 9; ++j) {
      const int least = min(values[i], values[j]);
      values[j] = max(values[i], values[j]);
      values[i] = least;
    }
  }
  smooth[y * kWidth + x] = values[4];
}

int main() {
  const auto image = Random().integers<unsigned char>(kWidth * kHeight, 0, 255);
  DeviceArray<unsigned char> device_image(image), result(image.size());
  const dim3 block(32, 8), grid(kWidth / 32, kHeight / 8);

  sobel<<<grid, block>>>(device_image, result);
  check("sobel", result, [&](int i) { return gradient(image.data(), i % kWidth, i / kWidth); });
  median<<<grid, block>>>(device_image, result);
  check("median", result, [&](int i) {
    int values[9];
    for (int j = 0; j < 9; ++j)
      values[j] = pixel(image.data(), i % kWidth + j % 3 - 1, i / kWidth + j / 3 - 1);
    std::nth_element(values, values + 4, values + 9);
    return values[4];
  });
}
