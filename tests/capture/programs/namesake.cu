// Other code under the name of a kernel of kernels.cuh, as Triton's variants of one kernel are.
extern "C" __global__ void weigh(const int* in, int* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] + 1;
}
