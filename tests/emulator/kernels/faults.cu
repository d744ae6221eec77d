// Kernels that go wrong.
#include <cassert>

extern "C" {

__global__ void past_the_end(int* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) data[i] = i;  // the test names this line
}

__global__ void misaligned(char* data) { *reinterpret_cast<int*>(data + threadIdx.x) = 1; }

__global__ void past_shared(int* data) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = data[0];
}

__global__ void unfilled_barrier() {
  if (threadIdx.x < 32) asm volatile("bar.sync 1, 64;");
}

__global__ void unset_flag(volatile int* flag) {
  while (*flag == 0) {
  }
}

__global__ void waits_for_last_block(volatile int* flag) {
  if (blockIdx.x == gridDim.x - 1) *flag = 1;
  while (*flag == 0) {
  }
}

__global__ void circular_list(const int* next, int* end) {
  int at = 0;
  while (at >= 0) at = next[at];
  *end = at;
}

__global__ void counts_for_ever(unsigned long long* count) {
  while (atomicAdd(count, 2) != 1) {
  }
}

__global__ void failed_assertion(int limit) { assert(threadIdx.x != limit); }

__device__ __noinline__ int descend(int* data, int depth) {
  return data[0] != 0 ? depth : descend(data, depth + 1) * data[depth & 1] + 1;
}
__global__ void overflows_the_stack(int* data) { data[1] = descend(data, 0); }

__global__ void calls_nothing(void (*function)()) { function(); }

__global__ void reads_a_texture(cudaTextureObject_t texture, float* out) {
  *out = tex1Dfetch<float>(texture, 0);
}
}
