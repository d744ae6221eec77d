// What an atomic takes of the ports, of a slice's arithmetic, and of the banks of shared memory.
// Polls or races: shared_sum
#include "microbench.cuh"

/// Groups of `Lanes` neighbouring values, with `Same` lanes on each, at random places in 1 MiB.
template <class T, int Lanes, int Same, bool Returns>
__global__ void spread(T* data, int steps, float* sink) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state = scrambled(thread / (Lanes * Same));
  T sum = 0;
#pragma unroll 4
  for (int step = 0; step < steps; ++step) {
    state = state * 1664525 + 1013904223;
    T* group = data + (state >> 8) % ((1 << 20) / sizeof(T) / Lanes) * Lanes;
    const T old = atomicAdd(group + thread / Same % Lanes, T(threadIdx.y));
    if (Returns) sum += old;
  }
  if (Returns) keep(sum, sink);
}

/// Each block adds to a few rows of a grid, which lie in a few slices.
template <int Width, int Height>
__global__ void nearby(float* grid, int steps) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state = scrambled(thread);
  for (int step = 0; step < steps; ++step) {
    state = scrambled(state);
    const int x = thread / 4 + (state & 255) % Width, y = thread / 1024 + (state >> 8 & 255) % Height;
    atomicAdd(grid + y * 256 + x % 256, float(threadIdx.y));
  }
}

/// `Lanes` lanes of every warp add to the first `Values` of one line.
template <class T, int Lanes, int Values>
__global__ void one_line(T* data) {
  if (threadIdx.x % 32 >= Lanes) return;
  for (int step = 0; step < 4; ++step)
    atomicAdd(data + (blockIdx.x * Lanes + threadIdx.x % 32) % Values, T(threadIdx.y));
}

template <int Stride, int Same>
__global__ void one_sm(float* data, int steps) {
#pragma unroll 4
  for (int step = 0; step < steps; ++step)
    atomicAdd(data + threadIdx.x / Same * Stride + step % 8 * 32768, float(threadIdx.y));
}

/// The compiler makes a loop of these, which tries a swap until it succeeds.
template <class T, int Same>
__global__ void shared_sum(int steps, float* sink) {
  __shared__ T sums[1024];
  sums[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 4
  for (int step = 0; step < steps; ++step) atomicAdd(&sums[threadIdx.x / Same], T(steps));
  __syncthreads();
  keep(sums[threadIdx.x], sink);
}

template <class T, int Lanes, int Same, bool Returns = false>
void run_spread(void* data, int steps, float* sink) {
  spread<T, Lanes, Same, Returns><<<kSms, 1024>>>(static_cast<T*>(data), steps, sink);
}

template <class T, int Lanes, int Values>
void run_one_line(void* data) {
  one_line<T, Lanes, Values><<<kSms, 512>>>(static_cast<T*>(data));
}

int main() {
  DeviceArray<float> sink(1), data(1 << 19);
  run_spread<float, 1, 1>(data, 12, sink);
  run_spread<float, 2, 1>(data, 24, sink);
  run_spread<float, 8, 1>(data, 48, sink);
  run_spread<float, 32, 1>(data, 96, sink);
  run_spread<float, 1, 8>(data, 12, sink);
  run_spread<unsigned, 1, 1, true>(data, 12, sink);
  run_spread<unsigned, 32, 1, true>(data, 48, sink);
  run_spread<double, 1, 1>(data, 12, sink);
  run_spread<double, 32, 1>(data, 48, sink);
  nearby<6, 6><<<1024, 256>>>(data, 8);
  nearby<256, 6><<<1024, 256>>>(data, 8);
  nearby<6, 64><<<1024, 256>>>(data, 8);
  run_one_line<float, 1, 8>(data);
  run_one_line<float, 1, 32>(data);
  run_one_line<float, 16, 16>(data);
  run_one_line<unsigned, 1, 8>(data);
  run_one_line<unsigned, 32, 32>(data);
  run_one_line<double, 16, 16>(data);
  one_sm<1, 1><<<1, 1024>>>(data, 128);
  one_sm<32, 1><<<1, 1024>>>(data, 16);
  one_sm<1, 4><<<1, 1024>>>(data, 128);
  shared_sum<float, 1><<<1, 1024>>>(256, sink);
  shared_sum<float, 32><<<1, 1024>>>(8, sink);
  shared_sum<unsigned long long, 1><<<1, 1024>>>(128, sink);
  shared_sum<double, 4><<<1, 1024>>>(32, sink);
  finish();
}
