// Kernels whose paths or addresses depend on their inputs, each by another route. All take two pointers.
#include <cuda/barrier>

#pragma nv_diag_suppress static_var_with_dynamic_init

#define KERNEL(name) extern "C" __global__ void name(const int* in, int* out)

__device__ unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Its values pass through shared memory and between lanes, but steer nothing.
KERNEL(unsteered) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[thread()];
  __syncthreads();
  if (threadIdx.x % 3 == 0) out[thread()] = __shfl_sync(__activemask(), tile[63 - threadIdx.x], 0);
}

KERNEL(by_branch) {
  if (in[thread()] % 2 == 0) out[thread()] = 1;
}

KERNEL(by_address) { out[in[thread()] % 256] = 1; }

KERNEL(by_shared_memory) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[thread()];
  __syncthreads();
  out[tile[63 - threadIdx.x] % 256] = 1;
}

KERNEL(by_local_memory) {
  volatile int own[4];
  own[threadIdx.x % 4] = in[thread()];
  out[own[threadIdx.x % 4] % 256] = 1;
}

KERNEL(by_another_lane) {
  int index = 0;
  if (threadIdx.x % 32 == 5) index = in[thread()];
  index = __shfl_sync(~0U, index, 5);
  if (threadIdx.x % 32 == 0) out[index % 256] = 1;
}

KERNEL(by_own_store) {
  volatile int* const mine = out + thread();
  *mine = in[thread()];
  if (*mine % 2 == 0) *mine = 0;
}

/// The copy signals an mbarrier, which must not pass for the data.
__device__ int through_bulk_copy(const int* in) {
  __shared__ alignas(16) int tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
  if (threadIdx.x == 0) init(&arrived, blockDim.x);
  __syncthreads();
  if (threadIdx.x == 0) cuda::memcpy_async(tile, in, cuda::aligned_size_t<16>(sizeof tile), arrived);
  arrived.arrive_and_wait();
  return tile[threadIdx.x];
}

KERNEL(unsteered_by_bulk_copy) { out[thread()] = through_bulk_copy(in); }
KERNEL(by_bulk_copy) { out[through_bulk_copy(in) % 256] = 1; }

// By where its buffers lie.
KERNEL(by_distance) {
  if ((out - in) / 256 % 2 == 0) out[thread()] = 1;
}

KERNEL(by_clock) {
  if (clock() % 1000 == 0) out[thread()] = in[0];
}
