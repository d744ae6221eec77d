// Rows of activations to eight bits with a scale each, and the index of each row's largest value.
// Family: inference
// Held out: written and measured after the last change to the model
#include "harness.cuh"

constexpr int kRows = 2048, kWidth = 3072, kThreads = 256;

__global__ void quantise_rows(const float4* in, char4* out) {
  __shared__ int largest;
  if (threadIdx.x == 0) largest = 0;
  __syncthreads();
  float4 own[kWidth / 4 / kThreads];
  float most = 0;
  int i = blockIdx.x * kWidth / 4 + threadIdx.x;
  for (float4& v : own) {
    v = in[i + (&v - own) * kThreads];
    most = fmaxf(fmaxf(most, fmaxf(fabsf(v.x), fabsf(v.y))), fmaxf(fabsf(v.z), fabsf(v.w)));
  }
  const int bits = __reduce_max_sync(kFullWarp, __float_as_int(most));
  if (threadIdx.x % 32 == 0) atomicMax(&largest, bits);
  __syncthreads();
  const float scale = 127 / __int_as_float(largest);
  for (const float4& v : own) {
    out[i] = make_char4(rintf(v.x * scale), rintf(v.y * scale), rintf(v.z * scale), rintf(v.w * scale));
    i += kThreads;
  }
}

__global__ void largest_of_rows(const float* in, int* places) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  float best = -1;
  int place = 0;
  const auto consider = [&](float value, int where) {
    if (value < best || (value == best && where > place)) return;
    best = value;
    place = where;
  };
  for (int i = threadIdx.x; i < kWidth; i += 32) consider(fabsf(in[row * kWidth + i]), i);
  for (int offset = 16; offset > 0; offset /= 2)
    consider(__shfl_xor_sync(kFullWarp, best, offset), __shfl_xor_sync(kFullWarp, place, offset));
  if (threadIdx.x == 0) places[row] = place;
}

int main() {
  const auto in = Random().reals(kRows * kWidth, -3, 3);
  std::vector<int> expected(kRows);
  for (int i = 0; i < kRows * kWidth; ++i) {
    int& place = expected[i / kWidth];
    if (fabsf(in[i]) > fabsf(in[i - i % kWidth + place])) place = i % kWidth;
  }
  DeviceArray<float> device_in(in);
  DeviceArray<signed char> out(in.size());
  DeviceArray<int> places(kRows);

  quantise_rows<<<kRows, kThreads>>>(device_in.as<float4>(), out.as<char4>());
  check("quantise_rows", out,
        [&](int i) { return rintf(in[i] * (127 / fabsf(in[i - i % kWidth + expected[i / kWidth]]))); });

  largest_of_rows<<<kRows / 4, dim3(32, 4)>>>(device_in, places);
  check("largest_of_rows", places, expected);
}
