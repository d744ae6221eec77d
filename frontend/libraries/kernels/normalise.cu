// Batch normalisation for inference. A thread keeps to one channel.
// Defined by the host: ELEMENT; CHANNELS_LAST. Without that a block has one plane.
#include "place.cuh"

extern "C" __global__ void KERNEL(const __grid_constant__ Normalisation all, Divisor channels) {
  const auto& [count, _, height, width] = all.input.sizes;
  const unsigned own = CHANNELS_LAST ? blockIdx.x * blockDim.x + threadIdx.x : blockIdx.x;
  unsigned channel = own, threads = gridDim.x * blockDim.x;
  const bool is_first = divide(channel, channels) == 0 && (CHANNELS_LAST || threadIdx.x == 0);
  const unsigned step = CHANNELS_LAST ? divide(threads, channels) * channels.value : blockDim.x;
  if (CHANNELS_LAST && own >= step) return;

  const float mean = all.means[channel], inverse = rsqrtf(all.variances[channel] + all.epsilon);
  const float gain = all.gains[channel] * inverse, bias = all.biases[channel];
  const Index plane = height * width,
              end = CHANNELS_LAST ? count * plane * channels.value : (own + 1) * plane;
#pragma unroll 1
  for (Index at = CHANNELS_LAST ? own : own * plane + threadIdx.x; at < end; at += step) {
    const float value = widen(static_cast<const ELEMENT*>(all.input.data)[at]);
    static_cast<ELEMENT*>(all.output.data)[at] = narrow<ELEMENT>((value - mean) * gain + bias);
  }
  if (is_first) all.kept_means[channel] = mean, all.kept_inverse_deviations[channel] = inverse;
}
