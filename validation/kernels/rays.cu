// Parallel rays: against spheres in constant memory, and through a volume until each has been absorbed.
// Family: scientific
#include "harness.cuh"

constexpr int kSide = 512, kSpheres = 48, kVoxels = 128;

struct Sphere {
  float x, y, z, radius;
};

__constant__ Sphere scene[kSpheres];

__host__ __device__ float depth(const Sphere* spheres, int x, int y) {
  float nearest = 1000;
  for (int i = 0; i < kSpheres; ++i) {
    const float dx = x - spheres[i].x, dy = y - spheres[i].y;
    const float inside = spheres[i].radius * spheres[i].radius - dx * dx - dy * dy;
    if (inside > 0) nearest = fminf(nearest, spheres[i].z - sqrtf(inside));
  }
  return nearest;
}

__global__ void cast_rays(float* depths) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  depths[y * kSide + x] = depth(scene, x, y);
}

__host__ __device__ int steps_until_absorbed(const unsigned char* volume, int x, int y) {
  int steps = 0;
  for (int light = 1 << 16; steps < kVoxels && light > 1 << 12; ++steps) {
    const int column = (x + steps) / 4 % kVoxels, row = (y + steps / 2) / 4 % kVoxels;
    light -= light * volume[(steps * kVoxels + row) * kVoxels + column] >> 10;
  }
  return steps;
}

__global__ void march_rays(const unsigned char* volume, int* steps) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  steps[y * kSide + x] = steps_until_absorbed(volume, x, y);
}

int main() {
  Random random;
  Sphere spheres[kSpheres];
  for (Sphere& sphere : spheres) {
    sphere = {float(random.below(kSide)), float(random.below(kSide)), float(random.below(kSide)),
              float(10 + random.below(60))};
  }
  cuda_check(cudaMemcpyToSymbol(scene, spheres, sizeof spheres));
  const dim3 blocks(kSide / 16, kSide / 16), threads(16, 16);
  DeviceArray<float> depths(kSide * kSide);
  cast_rays<<<blocks, threads>>>(depths);
  check("cast_rays", depths, [&](int i) { return depth(spheres, i % kSide, i / kSide); }, 1e-5);

  const auto volume = random.integers<unsigned char>(kVoxels * kVoxels * kVoxels, 0, 255);
  DeviceArray<unsigned char> device_volume(volume);
  DeviceArray<int> steps(kSide * kSide);
  march_rays<<<blocks, threads>>>(device_volume, steps);
  check("march_rays", steps,
        [&](int i) { return steps_until_absorbed(volume.data(), i % kSide, i / kSide); });
}
