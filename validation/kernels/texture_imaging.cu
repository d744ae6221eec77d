// Image processing through textures: a rotation, a blur, a bicubic zoom, a streak over pitched memory, and
// an edge filter that writes a surface.
// Family: textures
#include "textures.cuh"

constexpr int kSide = 1024;

/// A plane, which every filter here reproduces, up to the rounding of its weights.
__host__ __device__ float ramp(float x, float y) { return x + 2 * y; }

__host__ __device__ float2 rotated(int x, int y) {
  const float u = x - kSide / 2, v = y - kSide / 2;
  return {kSide / 2 + .56f * u - .42f * v, kSide / 2 + .42f * u + .56f * v};
}

__device__ int2 pixel() {
  return {int(blockIdx.x * blockDim.x + threadIdx.x), int(blockIdx.y * blockDim.y + threadIdx.y)};
}

__global__ void rotate(cudaTextureObject_t image, float* out) {
  const auto [x, y] = pixel();
  const float2 from = rotated(x, y);
  out[y * kSide + x] = tex2D<float>(image, from.x + .5f, from.y + .5f);
}

constexpr int kRadius = 6;

__global__ void blur_columns(cudaTextureObject_t image, float* out) {
  const auto [x, y] = pixel();
  float sum = 0;
  for (int dy = -kRadius; dy <= kRadius; ++dy) sum += tex2D<float>(image, x + .5f, y + dy + .5f);
  out[y * kSide + x] = sum;
}

/// The two bilinear taps that stand for a cubic B-spline's four, and the weight of the first.
__device__ float3 spline_taps(float position) {
  const float cell = floorf(position), t = position - cell, s = 1 - t;
  const float w0 = s * s * s / 6, w1 = (4 - 3 * t * t * (2 - t)) / 6, w3 = t * t * t / 6, first = w0 + w1;
  return {cell - .5f + __fdividef(w1, first), cell + 1.5f + __fdividef(w3, 1 - first), first};
}

__global__ void zoom_bicubic(cudaTextureObject_t image, float* out) {
  const auto [x, y] = pixel();
  const float3 u = spline_taps(8 + x * .7f), v = spline_taps(8 + y * .7f);
  const auto row = [&](float at) {
    return u.z * tex2D<float>(image, u.x, at) + (1 - u.z) * tex2D<float>(image, u.y, at);
  };
  out[y * kSide + x] = v.z * row(v.x) + (1 - v.z) * row(v.y);
}

constexpr int kStreakSteps = 8;

__global__ void streak(cudaTextureObject_t rows, float* out) {
  const auto [x, y] = pixel();
  float sum = 0;
  for (int step = 0; step < kStreakSteps; ++step)
    sum += tex2D<float>(rows, x * .9f + step * 1.3f + .5f, y * .9f + step * .6f + .5f);
  out[y * kSide + x] = sum;
}

__global__ void edges(cudaTextureObject_t colours, cudaSurfaceObject_t out) {
  const auto [x, y] = pixel();
  int sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    const uchar4 left = tex2D<uchar4>(colours, x - 1, y + dy), right = tex2D<uchar4>(colours, x + 1, y + dy);
    sum += abs(right.x - left.x) + abs(right.y - left.y) + abs(right.z - left.z);
  }
  surf2Dwrite(sum, out, x * sizeof sum, y);
}

int main() {
  std::vector<float> plane(kSide * kSide);
  std::vector<uchar4> colours(plane.size());
  Random random;
  for (int i = 0; i < kSide * kSide; ++i) {
    plane[i] = ramp(i % kSide, i / kSide);
    colours[i] = make_uchar4(random.bits(), random.bits(), random.bits(), 0);
  }
  const cudaResourceDesc image = in_array(plane, {kSide, kSide, 0});
  const cudaTextureObject_t filtered = texture_of(image, sampling(cudaFilterModeLinear));
  DeviceArray<float> out(plane.size()), rows(plane);
  const dim3 grid(kSide / 16, kSide / 16), block(16, 16);
  const auto inside = [](int at) { return std::clamp(at, 0, kSide - 1); };

  rotate<<<grid, block>>>(filtered, out);
  check(
      "rotate", out,
      [](int i) {
        const float2 from = rotated(i % kSide, i / kSide);
        return ramp(from.x, from.y);
      },
      1e-3);
  blur_columns<<<dim3(kSide / 32, kSide / 8), dim3(32, 8)>>>(texture_of(image), out);
  check("blur_columns", out, [&](int i) {
    float sum = 0;
    for (int dy = -kRadius; dy <= kRadius; ++dy) sum += ramp(i % kSide, inside(i / kSide + dy));
    return sum;
  });
  zoom_bicubic<<<grid, block>>>(filtered, out);
  check("zoom_bicubic", out, [](int i) { return ramp(8 + i % kSide * .7f, 8 + i / kSide * .7f); }, 1e-3);
  streak<<<grid, block>>>(texture_of(in_rows(rows.data(), kSide, kSide), sampling(cudaFilterModeLinear)),
                          out);
  check(
      "streak", out,
      [](int i) { return kStreakSteps * ramp(i % kSide * .9f + 3.5f * 1.3f, i / kSide * .9f + 3.5f * .6f); },
      1e-3);

  const cudaResourceDesc target =
      in_array(std::vector<int>(plane.size()), {kSide, kSide, 0}, cudaArraySurfaceLoadStore);
  edges<<<grid, block>>>(texture_of(in_array(colours, {kSide, kSide, 0})), surface_of(target));
  DeviceArray<int> sums(plane.size());
  cuda_check(cudaMemcpy2DFromArray(sums, 4 * kSide, target.res.array.array, 0, 0, 4 * kSide, kSide,
                                   cudaMemcpyDeviceToDevice));
  check("edges", sums, [&](int i) {
    int sum = 0;
    for (int dy = -1; dy <= 1; ++dy) {
      const uchar4* row = &colours[inside(i / kSide + dy) * kSide];
      const uchar4 left = row[inside(i % kSide - 1)], right = row[inside(i % kSide + 1)];
      sum += std::abs(right.x - left.x) + std::abs(right.y - left.y) + std::abs(right.z - left.z);
    }
    return sum;
  });
}
