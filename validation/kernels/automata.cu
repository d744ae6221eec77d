// Cells of one byte on a torus: a step of the Game of Life from tiles, and half a sweep of the Ising model.
// Family: scientific
#include "harness.cuh"

constexpr int kSide = 1536, kTile = 16;

__host__ __device__ int cell(int x, int y) { return (y + kSide) % kSide * kSide + (x + kSide) % kSide; }

#pragma nv_exec_check_disable
template <class Read>
__host__ __device__ bool lives(Read read) {
  int count = 0;
  for (int i = 0; i < 9; ++i) count += read(i % 3 - 1, i / 3 - 1);
  return count == 3 || (count == 4 && read(0, 0));
}

__global__ void life(const char* cells, char* next) {
  __shared__ char tile[kTile + 2][2 * kTile + 2];
  const int left = blockIdx.x * 2 * kTile, top = blockIdx.y * kTile;
  for (int y = threadIdx.y; y < kTile + 2; y += blockDim.y) {
    for (int x = threadIdx.x; x < 2 * kTile + 2; x += blockDim.x)
      tile[y][x] = cells[cell(left + x - 1, top + y - 1)];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < kTile; y += blockDim.y) {
    next[(top + y) * kSide + left + threadIdx.x] =
        lives([&](int dx, int dy) { return tile[y + 1 + dy][threadIdx.x + 1 + dx]; });
  }
}

/// Metropolis' rule, where each step up in energy is taken with a chance of an eighth.
__host__ __device__ char new_spin(const char* spins, int x, int y) {
  const int own = spins[cell(x, y)];
  const int up =
      spins[cell(x - 1, y)] + spins[cell(x + 1, y)] + spins[cell(x, y - 1)] + spins[cell(x, y + 1)];
  const int rise = (own ? up : 4 - up) - 2;
  if (rise <= 0) return !own;
  unsigned noise = cell(x, y);
  for (int round = 0; round < 3; ++round) noise = (noise ^ noise >> 15) * 2246822519u + round;
  return noise >> (32 - 3 * rise) == 0 ? !own : own;
}

__global__ void ising(char* spins) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y,
            x = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + y % 2;
  spins[cell(x, y)] = new_spin(spins, x, y);
}

int main() {
  const auto cells = Random().integers<char>(kSide * kSide, 0, 1);
  DeviceArray<char> device_cells(cells), next(cells.size());
  life<<<dim3(kSide / kTile / 2, kSide / kTile), dim3(2 * kTile, 4)>>>(device_cells, next);
  check("life", next, [&](int i) {
    return lives([&](int dx, int dy) { return cells[cell(i % kSide + dx, i / kSide + dy)]; });
  });

  ising<<<dim3(kSide / 64, kSide / 8), dim3(32, 8)>>>(device_cells);
  check("ising", device_cells, [&](int i) {
    return (i % kSide + i / kSide) % 2 == 0 ? new_spin(cells.data(), i % kSide, i / kSide) : cells[i];
  });
}
