// Runs every form in some cubins on a real GPU, and prints the record that the emulator is held to.
// With --all it prints every result, which shows where a digest differs.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "cases.hpp"

using namespace warpsim::differential;
using Results = std::map<std::string, std::vector<std::uint64_t>>;

static void check(cudaError_t status, const char* subject) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", subject, cudaGetErrorString(status));
  std::exit(1);
}

static void run_forms(const char* cubin, std::uint64_t* in, std::uint64_t* out, Results& results) {
  cudaLibrary_t library;
  unsigned count = 0;
  check(cudaLibraryLoadFromFile(&library, cubin, nullptr, nullptr, 0, nullptr, nullptr, 0), cubin);
  check(cudaLibraryGetKernelCount(&count, library), cubin);
  std::vector<cudaKernel_t> kernels(count);
  check(cudaLibraryEnumerateKernels(kernels.data(), count, library), cubin);
  for (const cudaKernel_t kernel : kernels) {
    const char* name = nullptr;
    check(cudaFuncGetName(&name, kernel), cubin);
    void* arguments[] = {&in, &out};
    std::vector<std::uint64_t>& values = results[name];
    values.resize(kCases);
    check(cudaMemcpy(in, operands(name).data(), 3 * kCases * sizeof *in, cudaMemcpyHostToDevice), name);
    check(cudaLaunchKernel(kernel, kBlocks, kThreads, arguments), name);
    check(cudaMemcpy(values.data(), out, kCases * sizeof *out, cudaMemcpyDeviceToHost), name);
  }
}

int main(int count, char** arguments) {
  const bool all = count > 1 && std::string(arguments[1]) == "--all";
  std::uint64_t *in, *out;
  check(cudaMalloc(&in, 3 * kCases * sizeof *in), "cudaMalloc");
  check(cudaMalloc(&out, kCases * sizeof *out), "cudaMalloc");
  Results results;
  for (int i = all ? 2 : 1; i < count; ++i) run_forms(arguments[i], in, out, results);

  cudaDeviceProp card;
  check(cudaGetDeviceProperties(&card, 0), "cudaGetDeviceProperties");
  std::printf("# %s, nvcc %d.%d\n", card.name, __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
  for (const auto& [name, values] : results) {
    std::printf("%s", name.c_str());
    for (const std::uint64_t value : all ? values : summary(name, values)) std::printf(" %lx", value);
    std::printf("\n");
  }
}
