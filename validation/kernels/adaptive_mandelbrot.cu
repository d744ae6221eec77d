// The Mandelbrot set by Mariani and Silver's rule: a square whose border has one value is filled, and any
// other is divided, by launches from the device.
// Family: children
// Held out: the costs of launches from the device were set by microbenchmarks alone.
#include "harness.cuh"

constexpr int kSize = 512, kTurns = 128, kSmallest = 32, kThreads = 64;

/// In fixed point, so that the host gets the same.
__host__ __device__ int dwell(int column, int row) {
  const int real = column * 16 - 6144, imaginary = row * 16 - 4096;
  int x = 0, y = 0, turns = 0;
  for (; turns < kTurns && x * x + y * y < 4 << 24; ++turns) {
    const int next = (x * x - y * y >> 12) + real;
    y = (x * y >> 11) + imaginary;
    x = next;
  }
  return turns;
}

__host__ __device__ int border_dwell(int left, int top, int side, int place) {
  const int along = place % side, far = place / side % 2 * (side - 1);
  return place < 2 * side ? dwell(left + along, top + far) : dwell(left + far, top + along);
}

__global__ void paint(int* image, int left, int top, int value) {
  const int x = left + blockIdx.x * blockDim.x + threadIdx.x, y = top + blockIdx.y * blockDim.y + threadIdx.y;
  image[y * kSize + x] = value < 0 ? dwell(x, y) : value;
}

__global__ void divide(int* image, int left, int top, int side) {
  left += blockIdx.x * side;
  top += blockIdx.y * side;
  const int corner = dwell(left, top);
  bool differs = false;
  for (int place = threadIdx.x; place < 4 * side; place += kThreads)
    differs |= border_dwell(left, top, side, place) != corner;
  differs = __syncthreads_or(differs);
  if (threadIdx.x != 0) return;
  if (differs && side > kSmallest) {
    divide<<<dim3(2, 2), kThreads>>>(image, left, top, side / 2);
  } else {
    paint<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(image, left, top, differs ? -1 : corner);
  }
}

int expected(int x, int y, int side) {
  const int left = x / side * side, top = y / side * side, corner = dwell(left, top);
  for (int place = 0; place < 4 * side; ++place) {
    if (border_dwell(left, top, side, place) != corner)
      return side > kSmallest ? expected(x, y, side / 2) : dwell(x, y);
  }
  return corner;
}

int main() {
  for (const int side : {128, 64}) {
    DeviceArray<int> image(kSize * kSize);
    divide<<<dim3(kSize / side, kSize / side), kThreads>>>(image, 0, 0, side);
    const std::vector<int> pixels = image.to_host();
    for (int pixel = 0; pixel < kSize * kSize; pixel += 101)
      check_value("image", pixel, pixels[pixel], expected(pixel % kSize, pixel / kSize, side));
  }
  std::printf("image: correct\n");
}
