// An image codec's first steps: the cosine transform of 8 x 8 blocks, and a search for each block's motion.
// Family: scientific
// Held out: written and measured after the last change to the model
#include "harness.cuh"

constexpr int kSide = 1536, kSmall = 320, kReach = 16, kPitch = kSmall + kReach;

__host__ __device__ float basis(int frequency, int place) {
  return cosf((2 * place + 1) * frequency * 0.19634954f);
}

__global__ void cosine_transform(const float* image, float* out) {
  __shared__ float table[8][9], tiles[2][8][33];
  const int x = threadIdx.x, y = threadIdx.y, i = (blockIdx.y * 8 + y) * kSide + blockIdx.x * 32 + x;
  if (x < 8) table[y][x] = basis(y, x);
  tiles[0][y][x] = image[i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 8; ++k) sum += table[x % 8][k] * tiles[0][y][x / 8 * 8 + k];
  tiles[1][y][x] = sum;
  __syncthreads();
  sum = 0;
  for (int k = 0; k < 8; ++k) sum += table[y][k] * tiles[1][k][x];
  out[i] = sum;
}

/// The sum of absolute differences, with the candidate in the low bits.
__host__ __device__ int mismatch(const unsigned char* now, const unsigned char* before, int block,
                                 int candidate) {
  const int corner = block / (kSmall / 8) * 8 * kPitch + block % (kSmall / 8) * 8;
  const int shift = candidate / kReach * kPitch + candidate % kReach;
  int sum = 0;
  for (int i = 0; i < 64; ++i)
    sum += abs(now[corner + i / 8 * kPitch + i % 8] - before[corner + shift + i / 8 * kPitch + i % 8]);
  return sum * kReach * kReach + candidate;
}

__global__ void search_motion(const unsigned char* now, const unsigned char* before, int* best) {
  const int least = __reduce_min_sync(kFullWarp, mismatch(now, before, blockIdx.x, threadIdx.x));
  if (threadIdx.x % 32 == 0) atomicMin(&best[blockIdx.x], least);
}

int main() {
  Random random;
  const auto image = random.reals(kSide * kSide, 0, 1);
  DeviceArray<float> device_image(image), out(image.size());
  cosine_transform<<<dim3(kSide / 32, kSide / 8), dim3(32, 8)>>>(device_image, out);
  float table[8][8];
  for (int i = 0; i < 64; ++i) table[i / 8][i % 8] = basis(i / 8, i % 8);
  const auto coefficient = [&](int i) {
    const int u = i % 8, v = i / kSide % 8;
    double sum = 0;
    for (int k = 0; k < 64; ++k)
      sum += table[u][k % 8] * table[v][k / 8] * image[i + (k / 8 - v) * kSide + k % 8 - u];
    return sum;
  };
  check("cosine_transform", out, coefficient, 1e-4);

  const int blocks = kSmall / 8 * kSmall / 8 / 2;
  const auto now = random.integers<unsigned char>(kPitch * kPitch, 0, 255);
  const auto before = random.integers<unsigned char>(now.size(), 0, 255);
  DeviceArray<unsigned char> device_now(now), device_before(before);
  DeviceArray<int> best(std::vector<int>(blocks, 1 << 30));
  search_motion<<<blocks, kReach * kReach>>>(device_now, device_before, best);
  check("search_motion", best, [&](int block) {
    int least = 1 << 30;
    for (int i = 0; i < kReach * kReach; ++i)
      least = min(least, mismatch(now.data(), before.data(), block, i));
    return least;
  });
}
