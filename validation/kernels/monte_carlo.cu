// Asian option pay-offs along random walks: a counter-based generator and fast special functions.
// Family: scientific
#include "harness.cuh"

/// Philox 2x32-10 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", 2011).
__host__ __device__ uint2 philox(uint2 counter, unsigned key) {
  for (int round = 0; round < 10; ++round, key += 0x9e3779b9) {
    const std::uint64_t product = std::uint64_t{0xd256d193} * counter.x;
    counter = {unsigned(product >> 32) ^ key ^ counter.y, unsigned(product)};
  }
  return counter;
}

__host__ __device__ float unit_interval(unsigned bits) { return ((bits >> 9) + 0.5f) * 0x1p-23f; }

__global__ void asian_option(int steps, unsigned seed, float* payoffs) {
  const unsigned path = blockIdx.x * blockDim.x + threadIdx.x;
  float price = 100, sum = 0;
  for (unsigned step = 0; step < steps; ++step) {
    const uint2 bits = philox({path, step}, seed);
    const float radius = __fsqrt_rn(-2 * __log2f(unit_interval(bits.x)) * 0.69314718f + 1e-3f);
    price *= __expf(0.02f * radius * __cosf(6.2831853f * unit_interval(bits.y)));
    sum += price;
  }
  payoffs[path] = fmaxf(sum / steps - 90, 0);
}

int main() {
  const int paths = 65536, steps = 64;
  const unsigned seed = 2024;
  DeviceArray<float> payoffs(paths);

  asian_option<<<paths / 128, 128>>>(steps, seed, payoffs);
  const auto payoff = [&](unsigned path) {
    float price = 100, sum = 0;
    for (unsigned step = 0; step < steps; ++step) {
      const uint2 bits = philox({path, step}, seed);
      const float radius = std::sqrt(-2 * std::log(unit_interval(bits.x)) + 1e-3f);
      sum += price *= std::exp(0.02f * radius * std::cos(6.2831853f * unit_interval(bits.y)));
    }
    return std::fmax(sum / steps - 90, 0);
  };
  check("asian_option", payoffs, payoff, 5e-3);
}
