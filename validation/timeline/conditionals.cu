// Times graphs with conditional nodes. Prints the median microseconds of each, between two events.
#include <algorithm>
#include <functional>

#include "../kernels/harness.cuh"

__global__ void nothing() {}
__global__ void rest() {
  for (const long long start = clock64(); clock64() - start < 200000;) continue;
}
__global__ void decide(cudaGraphConditionalHandle handle, unsigned value) {
  cudaGraphSetConditional(handle, value);
}
__global__ void count_turn(cudaGraphConditionalHandle handle, unsigned* turns, unsigned limit) {
  cudaGraphSetConditional(handle, ++*turns % limit);
}

/// A graph whose nodes run one after another.
struct Chain {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t last = nullptr;

  void add(cudaGraphNodeParams& node) {
    const cudaGraphNode_t previous = last;
    cuda_check(cudaGraphAddNode(&last, graph, &previous, nullptr, previous != nullptr, &node));
  }

  template <class... Arguments>
  void launch(void (*kernel)(Arguments...), Arguments... arguments) {
    void* pointers[] = {&arguments..., nullptr};
    cudaGraphNodeParams node{cudaGraphNodeTypeKernel};
    node.kernel.func = reinterpret_cast<void*>(kernel);
    node.kernel.gridDim = node.kernel.blockDim = dim3(1);
    node.kernel.kernelParams = pointers;
    add(node);
  }

  cudaGraphConditionalHandle handle(unsigned value) const {
    cudaGraphConditionalHandle made = 0;
    cuda_check(cudaGraphConditionalHandleCreate(&made, graph, value, cudaGraphCondAssignDefault));
    return made;
  }

  cudaGraph_t* branch(cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type, unsigned bodies) {
    cudaGraphNodeParams node{cudaGraphNodeTypeConditional};
    node.conditional = {handle, type, bodies};
    add(node);
    return node.conditional.phGraph_out;
  }
};

void time(const char* name, int count, const std::function<void(Chain&)>& build) {
  Chain chain;
  cuda_check(cudaGraphCreate(&chain.graph, 0));
  build(chain);
  chain.launch(nothing);
  cudaGraphExec_t executable = nullptr;
  cuda_check(cudaGraphInstantiate(&executable, chain.graph));
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  std::vector<float> times(5);
  for (float& milliseconds : times) {
    rest<<<1, 1>>>();  // so that the host is ahead
    cudaEventRecord(start);
    cuda_check(cudaGraphLaunch(executable, nullptr));
    cudaEventRecord(end);
    cuda_check(cudaDeviceSynchronize());
    cudaEventElapsedTime(&milliseconds, start, end);
  }
  std::sort(times.begin(), times.end());
  std::printf("%s,%d,%.2f\n", name, count, times[2] * 1000);
}

int main() {
  DeviceArray<unsigned> turns(1);
  std::printf("graph,count,microseconds\n");
  for (const int count : {1, 4, 16}) {
    const auto branches = [&](const char* name, cudaGraphConditionalNodeType type, unsigned bodies,
                              unsigned value) {
      time(name, count, [&](Chain& chain) {
        for (int node = 0; node < count; ++node) {
          const cudaGraphConditionalHandle handle = chain.handle(0);
          chain.launch(decide, handle, value);
          const cudaGraph_t* graphs = chain.branch(handle, type, bodies);
          for (unsigned body = 0; body < bodies; ++body) Chain{graphs[body]}.launch(nothing);
        }
      });
    };
    time("kernels", count, [&](Chain& chain) {
      for (int node = 0; node < count; ++node) chain.launch(nothing);
    });
    branches("if_skipped", cudaGraphCondTypeIf, 1, 0);
    branches("if_taken", cudaGraphCondTypeIf, 1, 1);
    branches("else", cudaGraphCondTypeIf, 2, 0);
    branches("switch", cudaGraphCondTypeSwitch, 4, 2);
    branches("while_skipped", cudaGraphCondTypeWhile, 1, 0);
    for (const int kernels : {1, 4}) {
      time(kernels == 1 ? "while" : "while_of_four", count, [&](Chain& chain) {
        cuda_check(cudaMemset(turns, 0, sizeof(unsigned)));
        const cudaGraphConditionalHandle handle = chain.handle(1);
        Chain body{*chain.branch(handle, cudaGraphCondTypeWhile, 1)};
        for (int node = 1; node < kernels; ++node) body.launch(nothing);
        body.launch(count_turn, handle, turns.data(), static_cast<unsigned>(count));
      });
    }
  }
}
