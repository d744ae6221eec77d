// A tridiagonal system for each thread by Thomas' algorithm: FP64 divisions and arrays in local memory.
// Family: scientific
#include "harness.cuh"

constexpr int kMostUnknowns = 64;

/// Solves -x[i-1] + diagonal[i] x[i] - x[i+1] = right[i]. The systems are interleaved.
__global__ void solve(int systems, int unknowns, const double* diagonal, const double* right, double* x) {
  const int system = blockIdx.x * blockDim.x + threadIdx.x;
  double factors[kMostUnknowns], partial[kMostUnknowns];
  double factor = 0, value = 0;
  for (int i = 0; i < unknowns; ++i) {
    factors[i] = factor = 1 / (diagonal[i * systems + system] - factor);
    partial[i] = value = (right[i * systems + system] + value) * factor;
  }
  value = 0;
  for (int i = unknowns - 1; i >= 0; --i) x[i * systems + system] = value = partial[i] + factors[i] * value;
}

int main() {
  const int systems = 16384, unknowns = 48, n = systems * unknowns;
  Random random;
  const auto diagonal = random.reals<double>(n, 2.5f, 4), solution = random.reals<double>(n, -1, 1);
  std::vector<double> right(n);
  for (int i = 0; i < n; ++i) {
    right[i] = diagonal[i] * solution[i] - (i >= systems ? solution[i - systems] : 0) -
               (i + systems < n ? solution[i + systems] : 0);
  }
  DeviceArray<double> device_diagonal(diagonal), device_right(right), x(n);

  solve<<<systems / 64, 64>>>(systems, unknowns, device_diagonal, device_right, x);
  check("solve", x, solution, 1e-12);
}
