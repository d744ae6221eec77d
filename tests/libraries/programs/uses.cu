// A product between kernels of the program's own, and calls that have no substitute.
// Usage: uses [CASE]
#include <cublas_v2.h>
#include <curand.h>

#include <cstdio>
#include <string>

extern "C" int cublasStrsm_v2(...);

__global__ void fill(float* values) { values[threadIdx.x] = threadIdx.x; }

int main(int argc, char** argv) {
  const std::string which = argc > 1 ? argv[1] : "";
  float *values, corner = 0;
  const float one = 1, zero = 0;
  cudaMalloc(&values, 32 * sizeof(float));
  fill<<<1, 16>>>(values);
  cublasHandle_t handle;
  curandGenerator_t generator;
  cublasCreate(&handle);
  curandCreateGenerator(&generator, which == "sobol" ? CURAND_RNG_QUASI_SOBOL32 : CURAND_RNG_PSEUDO_MT19937);
  if (which == "trsm") cublasStrsm_v2(handle);
  if (which == "sobol" || which == "mt19937") curandGenerateUniform(generator, values, 16);

  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one, values, 4, values, 4, &zero, values + 16, 4);
  cublasGetVector(1, sizeof(float), values + 31, 1, &corner, 1);
  std::printf("corner %g\n", corner);
}
