// Images by bilinear samples: a rotation, and the back-projection of a sinogram.
// Family: scientific
#include "harness.cuh"

constexpr int kSide = 1280, kSlice = 256, kAngles = 96, kDetectors = 512;

__host__ __device__ float between(const float* values, float at) {
  const int whole = int(at);
  return values[whole] + (at - whole) * (values[whole + 1] - values[whole]);
}

__host__ __device__ float rotated(const float* image, int x, int y) {
  const float from_x = 0.875f * x - 0.5f * y + 400, from_y = 0.5f * x + 0.875f * y - 240;
  if (from_x < 0 || from_y < 0 || from_x >= kSide - 1 || from_y >= kSide - 1) return 0;
  const float* row = image + int(from_y) * kSide;
  const float upper = between(row, from_x), lower = between(row + kSide, from_x);
  return upper + (from_y - int(from_y)) * (lower - upper);
}

__global__ void rotate_image(const float* image, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * kSide + x] = rotated(image, x, y);
}

__host__ __device__ float density(const float2* directions, const float* sinogram, int x, int y) {
  float sum = 0;
  for (int angle = 0; angle < kAngles; ++angle) {
    const float along = (x - kSlice / 2) * directions[angle].x + (y - kSlice / 2) * directions[angle].y;
    sum += between(sinogram + angle * kDetectors, along + kDetectors / 2);
  }
  return sum;
}

__global__ void back_project(const float2* directions, const float* sinogram, float* slice) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  slice[y * kSlice + x] = density(directions, sinogram, x, y);
}

int main() {
  const auto image = Random().reals(kSide * kSide, 0, 1);
  std::vector<float2> directions;
  for (int angle = 0; angle < kAngles; ++angle)
    directions.push_back(
        {roundf(1024 * cosf(angle * 0.0327f)) / 1024, roundf(1024 * sinf(angle * 0.0327f)) / 1024});
  DeviceArray<float> device_image(image), out(image.size()), slice(kSlice * kSlice);
  DeviceArray<float2> device_directions(directions);

  rotate_image<<<dim3(kSide / 16, kSide / 16), dim3(16, 16)>>>(device_image, out);
  check("rotate_image", out, [&](int i) { return rotated(image.data(), i % kSide, i / kSide); }, 1e-5);

  back_project<<<dim3(kSlice / 16, kSlice / 8), dim3(16, 8)>>>(device_directions, device_image, slice);
  check(
      "back_project", slice,
      [&](int i) { return density(directions.data(), image.data(), i % kSlice, i / kSlice); }, 1e-5);
}
