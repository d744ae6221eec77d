// Prices of European call options: logarithms, exponentials, roots and divisions on streamed data.
// Family: scientific
#include "harness.cuh"

__host__ __device__ float call_price(float spot, float strike, float years) {
  const float rate = 0.02f, volatility = 0.3f;
  const float spread = volatility * sqrtf(years);
  const float d1 = (logf(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
  const auto normal = [](float d) { return 0.5f * erfcf(-0.70710678f * d); };
  return spot * normal(d1) - strike * expf(-rate * years) * normal(d1 - spread);
}

__global__ void black_scholes(int n, const float* spot, const float* strike, const float* years,
                              float* price) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) price[i] = call_price(spot[i], strike[i], years[i]);
}

int main() {
  const int n = 1'400'000;
  Random random;
  const auto spot = random.reals(n, 5, 30), strike = random.reals(n, 1, 100),
             years = random.reals(n, 0.25f, 10);
  DeviceArray<float> device_spot(spot), device_strike(strike), device_years(years), price(n);

  black_scholes<<<divide_up(n, 128), 128>>>(n, device_spot, device_strike, device_years, price);
  check("black_scholes", price, [&](int i) { return call_price(spot[i], strike[i], years[i]); }, 1e-4);
}
