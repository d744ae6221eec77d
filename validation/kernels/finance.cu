// Options priced on a binomial tree, one to a block, and the yields of bonds by Newton's method in FP64.
// Family: scientific
#include "harness.cuh"

constexpr int kSteps = 127, kOptions = 768, kBonds = 1 << 15;

__host__ __device__ float payoff(float strike, int ups) {
  return fmaxf(strike - 100 * expf(0.02f * (2 * ups - kSteps)), 0);
}

__global__ void binomial_tree(const float* strikes, float* prices) {
  __shared__ float values[2][kSteps + 1];
  values[0][threadIdx.x] = payoff(strikes[blockIdx.x], threadIdx.x);
  for (int step = 0; step < kSteps; ++step) {
    __syncthreads();
    const float* later = values[step % 2] + threadIdx.x;
    if (threadIdx.x < kSteps - step) values[1 - step % 2][threadIdx.x] = 0.5f * later[0] + 0.499f * later[1];
  }
  if (threadIdx.x == 0) prices[blockIdx.x] = values[kSteps % 2][0];
}

__host__ __device__ double yield_of(double price, int years) {
  double rate = 0.05;
  for (int round = 0; round < 4; ++round) {
    double value = 0, slope = 0;
    for (int year = 1; year <= years; ++year) {
      const double worth = (year == years ? 104 : 4) * exp(-rate * year);
      value += worth;
      slope += worth * year;
    }
    rate += (value - price) / slope;
  }
  return rate;
}

__global__ void bond_yields(const double* prices, const int* years, double* yields) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  yields[i] = yield_of(prices[i], years[i]);
}

int main() {
  Random random;
  const auto strikes = random.reals(kOptions, 80, 120);
  DeviceArray<float> device_strikes(strikes), prices(kOptions);
  binomial_tree<<<kOptions, kSteps + 1>>>(device_strikes, prices);
  const auto price = [&](int option) {
    double values[kSteps + 1];
    for (int ups = 0; ups <= kSteps; ++ups) values[ups] = payoff(strikes[option], ups);
    for (int left = kSteps; left > 0; --left) {
      for (int i = 0; i < left; ++i) values[i] = 0.5 * values[i] + 0.499f * values[i + 1];
    }
    return values[0];
  };
  check("binomial_tree", prices, price, 1e-4);

  const auto quotes = random.reals<double>(kBonds, 85, 110);
  const auto years = random.integers<int>(kBonds, 1, 20);
  DeviceArray<double> device_quotes(quotes), yields(kBonds);
  DeviceArray<int> device_years(years);
  bond_yields<<<kBonds / 128, 128>>>(device_quotes, device_years, yields);
  check("bond_yields", yields, [&](int i) { return yield_of(quotes[i], years[i]); }, 1e-12);
}
