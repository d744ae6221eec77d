// A batch of 512-point Fourier transforms, each by Stockham's radix-2 passes in a block's shared memory.
// Family: scientific
#include "harness.cuh"

constexpr int kPoints = 512;
constexpr int kHalf = kPoints / 2;

__global__ void fft(const float2* in, float2* out) {
  __shared__ float2 buffers[2][kPoints];
  const int thread = threadIdx.x, first = blockIdx.x * kPoints + thread;
  float2 a = in[first], b = in[first + kHalf];
  for (int span = 1, side = 0; span < kPoints; span *= 2, side ^= 1) {
    const int k = thread & (span - 1);
    float sine, cosine;
    sincospif(-float(k) / span, &sine, &cosine);
    const float2 turned = {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
    buffers[side][2 * thread - k] = {a.x + turned.x, a.y + turned.y};
    buffers[side][2 * thread - k + span] = {a.x - turned.x, a.y - turned.y};
    __syncthreads();
    a = buffers[side][thread];
    b = buffers[side][thread + kHalf];
  }
  out[first] = a;
  out[first + kHalf] = b;
}

int main() {
  const int batch = 1280;
  const auto in = Random().reals(2 * batch * kPoints, -1, 1);
  DeviceArray<float> device_in(in), out(in.size());
  fft<<<batch, kHalf>>>(device_in.as<float2>(), out.as<float2>());

  // One frequency of each transform by the definition; every frequency gets its turn.
  const auto spectra = out.to_host();
  for (int signal = 0; signal < batch; ++signal) {
    const int frequency = signal % kPoints, first = 2 * signal * kPoints;
    double real = 0, imaginary = 0;
    for (int t = 0; t < kPoints; ++t) {
      const double angle = -2 * M_PI * (frequency * t % kPoints) / kPoints;
      real += in[first + 2 * t] * std::cos(angle) - in[first + 2 * t + 1] * std::sin(angle);
      imaginary += in[first + 2 * t] * std::sin(angle) + in[first + 2 * t + 1] * std::cos(angle);
    }
    check_value("fft", signal, spectra[first + 2 * frequency], real, 1e-4);
    check_value("fft", signal, spectra[first + 2 * frequency + 1], imaginary, 1e-4);
  }
  std::puts("fft: correct");
}
