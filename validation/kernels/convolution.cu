// A 7 x 7 image filter, with its weights in constant memory and a tile with its halo in shared memory.
// Family: scientific
#include "harness.cuh"

constexpr int kTaps = 7, kTile = 16, kStaged = kTile + kTaps - 1;

__constant__ float weights[kTaps][kTaps];

__global__ void convolve(int size, const unsigned char* image, float* out) {
  __shared__ float tile[kStaged][kStaged];
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int i = threadIdx.y * kTile + threadIdx.x; i < kStaged * kStaged; i += kTile * kTile) {
    const int x = left + i % kStaged - kTaps / 2, y = top + i / kStaged - kTaps / 2;
    tile[i / kStaged][i % kStaged] = x >= 0 && y >= 0 && x < size && y < size ? image[y * size + x] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int y = 0; y < kTaps; ++y) {
    for (int x = 0; x < kTaps; ++x) sum += weights[y][x] * tile[threadIdx.y + y][threadIdx.x + x];
  }
  out[(top + threadIdx.y) * size + left + threadIdx.x] = sum;
}

int main() {
  const int size = 896;
  Random random;
  const auto image = random.integers<unsigned char>(size * size, 0, 255);
  const auto filter = random.integers<float>(kTaps * kTaps, -9, 9);
  DeviceArray<unsigned char> device_image(image);
  DeviceArray<float> out(image.size());
  cuda_check(cudaMemcpyToSymbol(weights, filter.data(), sizeof weights));

  convolve<<<dim3(size / kTile, size / kTile), dim3(kTile, kTile)>>>(size, device_image, out);
  check("convolve", out, [&](int i) {
    float sum = 0;
    for (int tap = 0; tap < kTaps * kTaps; ++tap) {
      const int x = i % size + tap % kTaps - kTaps / 2, y = i / size + tap / kTaps - kTaps / 2;
      if (x >= 0 && y >= 0 && x < size && y < size) sum += filter[tap] * image[y * size + x];
    }
    return sum;
  });
}
