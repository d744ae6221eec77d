// Escape times of the Mandelbrot set in FP64: uneven work for lanes, warps and blocks.
// Family: scientific
#include "harness.cuh"

// Every rounding is spelled out, so that host and device agree on each pixel.
__host__ __device__ int escape_time(int column, int row, int size, int limit) {
  const double real = fma(double(column), 2.5 / size, -2.0), imaginary = fma(double(row), 2.5 / size, -1.25);
  double x = 0, y = 0;
  int time = 0;
  for (; time < limit && fma(x, x, y * y) <= 4; ++time) {
    const double next_x = fma(x, x, fma(-y, y, real));
    y = fma(x + x, y, imaginary);
    x = next_x;
  }
  return time;
}

__global__ void mandelbrot(int size, int limit, int* times) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  times[row * size + column] = escape_time(column, row, size, limit);
}

int main() {
  const int size = 448, limit = 256;
  DeviceArray<int> times(size * size);

  mandelbrot<<<dim3(size / 16, size / 16), dim3(16, 16)>>>(size, limit, times);
  check("mandelbrot", times, [&](int i) { return escape_time(i % size, i / size, size, limit); });
}
