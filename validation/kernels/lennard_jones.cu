// Molecular dynamics: the energy of each atom over its neighbour list, with gathers and a cut-off.
// Family: scientific
#include "harness.cuh"

constexpr int kNeighbours = 64;

__host__ __device__ float energy(int atom, int n, const float4* positions, const int* neighbours) {
  const float4 own = positions[atom];
  float sum = 0;
  for (int j = 0; j < kNeighbours; ++j) {
    const float4 other = positions[neighbours[j * n + atom]];
    const float x = own.x - other.x, y = own.y - other.y, z = own.z - other.z;
    const float squared = x * x + y * y + z * z;
    if (squared > 0 && squared < 6.25f) {
      const float inverse_sixth = 1 / (squared * squared * squared);
      sum += 4 * other.w * inverse_sixth * (inverse_sixth - 1);
    }
  }
  return sum;
}

__global__ void lennard_jones(int n, const float4* positions, const int* neighbours, float* energies) {
  const int atom = blockIdx.x * blockDim.x + threadIdx.x;
  if (atom < n) energies[atom] = energy(atom, n, positions, neighbours);
}

int main() {
  const int side = 40, n = side * side * side;
  Random random;
  std::vector<float4> positions(n);
  std::vector<int> neighbours(kNeighbours * n);
  // Sixteenths keep the squared distances exact, and so the cut-off the same on host and device.
  const auto near = [&](int site) { return site + random.below(4) / 16.0f; };
  const auto hop = [&] { return random.below(5) - 2; };
  for (int atom = 0; atom < n; ++atom) {
    positions[atom] = {near(atom % side), near(atom / side % side), near(atom / side / side), 1};
    for (int j = 0; j < kNeighbours; ++j) {
      const int x = hop(), y = hop(), z = hop();
      neighbours[j * n + atom] = (atom + n + x + side * (y + side * z)) % n;
    }
  }
  DeviceArray<float4> device_positions(positions);
  DeviceArray<int> device_neighbours(neighbours);
  DeviceArray<float> energies(n);

  lennard_jones<<<divide_up(n, 128), 128>>>(n, device_positions, device_neighbours, energies);
  const auto expected = [&](int atom) { return energy(atom, n, positions.data(), neighbours.data()); };
  check("lennard_jones", energies, expected, 1e-3);
}
