// Sampling along paths: rays through a volume, back-projection from layers, a mipmapped floor in perspective,
// and a sparse product that gathers its vector through a texture.
// Family: textures
#include "textures.cuh"

constexpr int kVoxels = 128, kRays = 256, kSteps = 48;

/// Every filter here reproduces a linear field, up to the rounding of its weights.
__host__ __device__ float field(float x, float y, float z) { return 100 + x + 2 * y + 3 * z; }

__host__ __device__ float3 along_ray(int x, int y, float step) {
  return {4 + x * .3f + step * (.5f + x * .001f), 4 + y * .3f + step * (.2f + y * .002f),
          2 + step * 2.2f + x * .05f};
}

__global__ void march(cudaTextureObject_t volume, float* out) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
#pragma unroll 4
  for (int step = 0; step < kSteps; ++step) {
    const float3 at = along_ray(x, y, step);
    sum += tex3D<float>(volume, at.x + .5f, at.y + .5f, at.z + .5f);
  }
  out[y * kRays + x] = sum;
}

constexpr int kViews = 48, kDetector = 384;
__constant__ float2 directions[kViews];

__host__ __device__ float on_detector(int x, int y, float2 direction) {
  return kDetector / 2 + (x - kRays / 2) * direction.x + (y - kRays / 2) * direction.y;
}

__global__ void back_project(cudaTextureObject_t views, float* out) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
#pragma unroll 4
  for (int view = 0; view < kViews; ++view)
    sum += tex2DLayered<float>(views, on_detector(x, y, directions[view]) + .5f, blockIdx.z * 1.25f + .75f,
                               view);
  out[(blockIdx.z * kRays + y) * kRays + x] = sum;
}

constexpr int kScreen = 1024, kLevels = 6;

__host__ __device__ float level_of_row(int y) { return y * (4.f / kScreen); }

__global__ void floor_in_perspective(cudaTextureObject_t tiles, float* out) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  const float level = level_of_row(y), scale = exp2f(level);
  const float4 colour = tex2DLod<float4>(tiles, (x - kScreen / 2) * scale / kScreen, scale / 2.77f, level);
  out[y * kScreen + x] = colour.x + colour.y + colour.z;
}

constexpr int kRows = 1 << 16, kEntries = 24;

__global__ void sparse_product(cudaTextureObject_t vector, const int* columns, float* out) {
  const int row = blockIdx.x * 256 + threadIdx.x;
  float sum = 0;
#pragma unroll 4
  for (int entry = 0; entry < kEntries; ++entry)
    sum += tex1Dfetch<float>(vector, columns[entry * kRows + row]);
  out[row] = sum;
}

std::vector<float> field_of(int width, int height, int depth) {
  std::vector<float> values(width * height * depth);
  for (int i = 0; i < width * height * depth; ++i)
    values[i] = field(i % width, i / width % height, i / width / height);
  return values;
}

void run_march() {
  DeviceArray<float> out(kRays * kRays);
  const auto volume = in_array(field_of(kVoxels, kVoxels, kVoxels), {kVoxels, kVoxels, kVoxels});
  march<<<dim3(kRays / 16, kRays / 16), dim3(16, 16)>>>(texture_of(volume, sampling(cudaFilterModeLinear)),
                                                        out);
  check(
      "march", out,
      [](int i) {
        const float3 middle = along_ray(i % kRays, i / kRays, (kSteps - 1) / 2.f);
        return kSteps * field(middle.x, middle.y, middle.z);
      },
      1e-3);
}

void run_back_projection() {
  constexpr int kSlices = 3, kHeight = 8;
  std::vector<float2> angles(kViews);
  for (int view = 0; view < kViews; ++view)
    angles[view] = {std::cos(view * 3.1416f / kViews), std::sin(view * 3.1416f / kViews)};
  cuda_check(cudaMemcpyToSymbol(directions, angles.data(), sizeof directions));
  DeviceArray<float> out(kSlices * kRays * kRays);
  const auto views =
      in_array(field_of(kDetector, kHeight, kViews), {kDetector, kHeight, kViews}, cudaArrayLayered);
  back_project<<<dim3(kRays / 32, kRays / 8, kSlices), dim3(32, 8)>>>(
      texture_of(views, sampling(cudaFilterModeLinear)), out);
  check(
      "back_project", out,
      [&](int i) {
        double sum = 0;
        for (int view = 0; view < kViews; ++view)
          sum += field(on_detector(i % kRays, i / kRays % kRays, angles[view]),
                       i / kRays / kRays * 1.25f + .25f, view);
        return sum;
      },
      1e-3);
}

void run_floor() {
  const auto tiles =
      in_mipmap(cudaCreateChannelDesc<uchar4>(), {kScreen, kScreen, 0}, kLevels, 0, [](unsigned level) {
        return std::vector(kScreen * kScreen >> 2 * level, make_uchar4(51 * level, 255, 0, 0));
      });
  cudaTextureDesc how = sampling(cudaFilterModeLinear, cudaReadModeNormalizedFloat);
  how.addressMode[0] = how.addressMode[1] = cudaAddressModeWrap;
  how.normalizedCoords = 1;
  DeviceArray<float> out(kScreen * kScreen);
  floor_in_perspective<<<dim3(kScreen / 16, kScreen / 16), dim3(16, 16)>>>(texture_of(tiles, how), out);
  check("floor_in_perspective", out, [](int i) { return 1 + level_of_row(i / kScreen) / 5; }, 1e-3);
}

void run_sparse_product() {
  Random random;
  const std::vector<float> values = random.integers<float>(kRows, -9, 9);
  std::vector<int> columns(kEntries * kRows);
  for (int i = 0; i < kEntries * kRows; ++i) columns[i] = (i + random.below(2048)) % kRows;
  DeviceArray<float> vector(values), out(kRows);
  sparse_product<<<kRows / 256, 256>>>(texture_of(in_linear(vector.data(), kRows)), DeviceArray(columns),
                                       out);
  check("sparse_product", out, [&](int row) {
    float sum = 0;
    for (int entry = 0; entry < kEntries; ++entry) sum += values[columns[entry * kRows + row]];
    return sum;
  });
}

int main() {
  run_march();
  run_back_projection();
  run_floor();
  run_sparse_product();
}
