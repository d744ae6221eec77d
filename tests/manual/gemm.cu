// A user's program, for the manual's commands and for an installation: gemm [N] multiplies N x 16 by 16 x 16.
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kSide = 16;

__global__ void gemm(const float* a, float* c, int rows) {
  __shared__ float b[kSide];
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (threadIdx.y == 0) b[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (row >= rows) return;
  float sum = 0;
#pragma unroll 4
  for (int k = 0; k < kSide; ++k) sum += a[row * kSide + k] * b[k];
  c[row * kSide + threadIdx.x] = sum;
}

int main(int argc, char** argv) {
  const int rows = argc > 1 && std::atoi(argv[1]) > 0 ? std::atoi(argv[1]) : 64;
  std::vector<float> values(rows * kSide, 1);
  const size_t bytes = values.size() * sizeof(float);
  float *a, *c;
  cudaMalloc(&a, bytes);
  cudaMalloc(&c, bytes);
  cudaMemcpy(a, values.data(), bytes, cudaMemcpyHostToDevice);
  gemm<<<(rows + 3) / 4, dim3(kSide, 4)>>>(a, c, rows);
  cudaMemcpy(values.data(), c, bytes, cudaMemcpyDeviceToHost);
  const bool correct = values.back() == kSide * (kSide - 1) / 2;
  std::puts(correct ? "gemm: correct" : "gemm: wrong");
  return correct ? 0 : 1;
}
