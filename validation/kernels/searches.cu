// Two searches by integers alone: for numbers with a divisor, and for queens' places by backtracking.
// Family: irregular
#include "harness.cuh"

constexpr int kQueens = 9, kPlaced = 5;

__host__ __device__ int least_divisor(unsigned number) {
  for (unsigned divisor = 3; divisor * divisor <= number; divisor += 2) {
    if (number % divisor == 0) return divisor;
  }
  return 0;
}

__global__ void trial_division(int* divisors) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  divisors[i] = least_divisor(2 * i + 1);
}

/// The digits of `start` place the first queens.
__host__ __device__ int solutions(int start) {
  unsigned columns[kQueens + 1]{}, left[kQueens + 1]{}, right[kQueens + 1]{}, untried[kQueens + 1];
  int row = 0, count = 0;
  untried[0] = 1 << start % kQueens;
  while (row >= 0) {
    const unsigned place = untried[row] & -untried[row];
    count += row == kQueens;
    if (place == 0) {
      --row;
      continue;
    }
    untried[row] ^= place;
    columns[row + 1] = columns[row] | place;
    left[row + 1] = (left[row] | place) << 1;
    right[row + 1] = (right[row] | place) >> 1;
    ++row;
    start /= kQueens;
    untried[row] = ~(columns[row] | left[row] | right[row]) &
                   (row < kPlaced ? 1 << start % kQueens : (1 << kQueens) - 1);
  }
  return count;
}

__global__ void queens(int n, int* total) {
  const int start = blockIdx.x * blockDim.x + threadIdx.x;
  if (const int count = start < n ? solutions(start) : 0) atomicAdd(total, count);
}

int main() {
  const int numbers = 1 << 15, starts = kQueens * kQueens * kQueens * kQueens * kQueens;
  DeviceArray<int> divisors(numbers), total(1);
  trial_division<<<numbers / 128, 128>>>(divisors);
  check("trial_division", divisors, [](int i) { return least_divisor(2 * i + 1); });

  queens<<<divide_up(starts, 128), 128>>>(starts, total);
  check("queens", total, std::vector{352});
}
