// The program of tests/fixtures/capture-v1 and capture-v2. On a GPU:
//   nvcc -arch=sm_90 -o sample sample.cu && warpsim capture -o capture-v2 -- ./sample
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <thread>
#include <vector>

#include "kernels.cuh"

constexpr int kBlocks = 4, kThreads = 64, kCount = kBlocks * kThreads, kBytes = kCount * sizeof(int);

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(1);
}

int main() {
  cudaStream_t stream;
  int *in, *out, *pinned;
  float* smooth;
  Link* links[2];
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaMalloc(&in, kBytes));
  check(cudaMallocAsync(&out, kBytes, stream));
  check(cudaMalloc(&smooth, kBytes));
  check(cudaMallocHost(&pinned, kBytes));
  for (Link*& link : links) check(cudaMalloc(&link, sizeof(Link)));

  std::vector<int> values(kCount);
  std::iota(values.begin(), values.end(), -kCount / 2);
  const int primes[] = {2, 3, 5, 7};
  const Link first{links[1], in}, second{nullptr, out};
  check(cudaMemcpy(in, values.data(), kBytes, cudaMemcpyDefault));
  check(cudaMemcpy(links[0], &first, sizeof first, cudaMemcpyDefault));
  check(cudaMemcpy(links[1], &second, sizeof second, cudaMemcpyDefault));
  check(cudaMemcpyToSymbol(weights, primes, sizeof primes));
  check(cudaMemcpyToSymbol(hidden_output, &pinned, sizeof pinned));
  check(cudaDeviceSynchronize());

  weigh<<<kBlocks, kThreads, 0, stream>>>(in, out);
  std::thread([&] { follow<<<1, kThreads, 0, stream>>>(links[0]); }).join();

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  weigh<<<kBlocks, kThreads, 0, stream>>>(out, out);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&executable, graph));
  check(cudaGraphLaunch(executable, stream));

  cudaLaunchAttribute pairs{cudaLaunchAttributeClusterDimension};
  pairs.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t in_pairs{kBlocks, kThreads, kThreads * sizeof(int), stream, &pairs, 1};
  check(cudaLaunchKernelEx(&in_pairs, swap_in_cluster, out));
  void* arguments[] = {&out};
  check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(reverse_grid), kBlocks, kThreads, arguments, 0,
                                    stream));
  softplus<<<kBlocks, kThreads, 0, stream>>>(out, smooth);
  check(cudaStreamSynchronize(stream));

  std::vector<float> results(kCount);
  check(cudaMemcpy(results.data(), smooth, kBytes, cudaMemcpyDefault));
  std::printf("%d %.3f\n", std::accumulate(pinned, pinned + kThreads, 0),
              std::inner_product(results.begin(), results.end(), values.begin(), 0.0));
}
