// What the first loads of a program take, by what has touched their memory before. The argument is `nothing`,
// `copy` or `fill`. Each line of its output is a figure and its value in cycles.
#include <string>
#include <vector>

#include "../kernels/harness.cuh"

constexpr int kLoads = 4;
constexpr size_t kStepBytes = 32 << 20;  // each needs a page walk of its own

__global__ void time_loads(const unsigned* data, size_t step, unsigned* cycles) {
  __shared__ volatile unsigned sink, taken[kLoads];
#pragma unroll 1
  for (int load = 0; load < kLoads; ++load, data += step) {
    const auto began = static_cast<unsigned>(clock());
    sink = __ldca(data);
    taken[load] = static_cast<unsigned>(clock()) - began;
  }
  for (int load = 0; load < kLoads; ++load) cycles[load] = taken[load];
}

int main(int /*argc*/, char** argv) {
  const std::string before = argv[1];
  unsigned *data = nullptr, *cycles = nullptr, taken[kLoads];
  const std::vector<unsigned> ones(1024, 1);
  cuda_check(cudaMalloc(&data, kLoads * kStepBytes));
  cuda_check(cudaMalloc(&cycles, sizeof taken));
  for (int load = 0; load < kLoads; ++load) {
    // Beside the word that will be loaded, so that only the translation is left behind.
    char* beside = reinterpret_cast<char*>(data) + load * kStepBytes + (64 << 10);
    if (before == "copy") cuda_check(cudaMemcpy(beside, ones.data(), 4096, cudaMemcpyHostToDevice));
    if (before == "fill") cuda_check(cudaMemset(beside, 1, 4096));
  }
  cuda_check(cudaDeviceSynchronize());
  time_loads<<<1, 1>>>(data, kStepBytes / sizeof(unsigned), cycles);
  cuda_check(cudaMemcpy(taken, cycles, sizeof taken, cudaMemcpyDeviceToHost));
  // The first also waits for the kernel's instructions and parameters.
  std::printf("after_%s,%u\n", argv[1], (taken[1] + taken[2] + taken[3]) / 3);
}
