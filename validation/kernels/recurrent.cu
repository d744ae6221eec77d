// The pointwise part of an LSTM's step, and a linear recurrence along each channel of a sequence.
// Family: inference
#include "harness.cuh"

constexpr int kBatch = 512, kHidden = 2048, kLength = 96, kChannels = 1 << 15;

__host__ __device__ float sigmoid(float x) { return 1 / (1 + expf(-x)); }

__host__ __device__ float2 next_state(const float* gates, float cell, int i) {
  const float* own = gates + i / kHidden * 4 * kHidden + i % kHidden;
  cell = sigmoid(own[kHidden]) * cell + sigmoid(own[0]) * tanhf(own[2 * kHidden]);
  return {cell, sigmoid(own[3 * kHidden]) * tanhf(cell)};
}

__global__ void lstm_cell(const float* gates, float* cells, float* outputs) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float2 state = next_state(gates, cells[i], i);
  cells[i] = state.x;
  outputs[i] = state.y;
}

__global__ void linear_recurrence(const float* __restrict__ in, const float* __restrict__ decays,
                                  float* __restrict__ out) {
  const int channel = blockIdx.x * blockDim.x + threadIdx.x;
  float state = 0;
  for (int i = channel; i < kLength * kChannels; i += kChannels)
    out[i] = state = state * decays[channel] + in[i];
}

int main() {
  Random random;
  const auto gates = random.reals(4 * kBatch * kHidden, -2, 2), cells = random.reals(kBatch * kHidden, -1, 1);
  DeviceArray<float> device_gates(gates), device_cells(cells), outputs(cells.size()),
      states(kLength * kChannels);

  linear_recurrence<<<kChannels / 128, 128>>>(device_gates, device_cells, states);
  std::vector<double> state(kChannels);
  const auto advance = [&](int i) {
    return state[i % kChannels] = state[i % kChannels] * cells[i % kChannels] + gates[i];
  };
  check("linear_recurrence", states, advance, 1e-4);

  lstm_cell<<<cells.size() / 512, 512>>>(device_gates, device_cells, outputs);
  check("lstm_cell", outputs, [&](int i) { return next_state(gates.data(), cells[i], i).y; }, 1e-5);
}
