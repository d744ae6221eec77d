// Times cuBLAS on the matrix products of transformers. Build it with -lcublas.
// A product is a linear layer of m tokens, n outputs and k inputs, with its weights stored by output. Its
// time is that of one call among ten back-to-back ones, in microseconds. Usage: products                 on a
// GPU: the median for each product, on random values
//        products LAYER TYPE M    under warpsim: one product, from as few calls as possible
#include <cublas_v2.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

constexpr int kCalls = 10, kRuns = 7;

struct Layer {
  const char* name;
  int n, k;
};

const Layer kLayers[] = {{"gpt2_qkv", 2304, 768},       {"gpt2_out", 768, 768},
                         {"gpt2_up", 3072, 768},        {"gpt2_down", 768, 3072},
                         {"bert_large_up", 4096, 1024}, {"llama8b_qkv", 6144, 4096},
                         {"llama8b_out", 4096, 4096},   {"llama8b_up", 14336, 4096},
                         {"llama8b_down", 4096, 14336}, {"llama8b_head", 128256, 4096}};

template <class Element>
__global__ void randomise(void* values, size_t count) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    static_cast<Element*>(values)[i] =
        static_cast<float>(static_cast<unsigned>(i) * 2654435761U >> 20) / 4096 - 0.5f;
}

struct Type {
  const char* name;
  cudaDataType data;
  cublasComputeType_t arithmetic;
  void (*fill)(void*, size_t);
};

const Type kTypes[] = {{"bf16", CUDA_R_16BF, CUBLAS_COMPUTE_32F, randomise<__nv_bfloat16>},
                       {"fp16", CUDA_R_16F, CUBLAS_COMPUTE_32F, randomise<__half>},
                       {"tf32", CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, randomise<float>},
                       {"fp32", CUDA_R_32F, CUBLAS_COMPUTE_32F, randomise<float>}};

cublasHandle_t handle;
cudaStream_t stream;
void* arrays[3];

void succeed(int status) {
  if (status != 0) std::exit(1);
}

void multiply(const Layer& layer, const Type& type, int m) {
  const float one = 1, zero = 0;
  succeed(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, layer.n, m, layer.k, &one, arrays[0], type.data,
                       layer.k, arrays[1], type.data, layer.k, &zero, arrays[2], type.data, layer.n,
                       type.arithmetic, CUBLAS_GEMM_DEFAULT));
}

/// The median microseconds of a graph of `calls`, after one call. A graph keeps the host's time out of it.
template <class Call>
float time_graph(int calls, int runs, Call call) {
  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaEvent_t start, stop;
  call();
  succeed(cudaEventCreate(&start) | cudaEventCreate(&stop) |
          cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < calls; ++i) call();
  succeed(cudaStreamEndCapture(stream, &graph));
  succeed(cudaGraphInstantiate(&instance, graph));
  succeed(cudaStreamSynchronize(stream));
  float times[kRuns];
  for (int run = 0; run < runs; ++run) {
    succeed(cudaEventRecord(start, stream));
    succeed(cudaGraphLaunch(instance, stream));
    succeed(cudaEventRecord(stop, stream));
    succeed(cudaEventSynchronize(stop));
    succeed(cudaEventElapsedTime(&times[run], start, stop));
  }
  std::sort(times, times + runs);
  return times[runs / 2] * 1000;
}

void print(const Layer& layer, const Type& type, int m, float microseconds) {
  std::printf("%s,%s,%d,%d,%d,%.2f\n", layer.name, type.name, m, layer.n, layer.k, microseconds);
}

void measure_all() {
  constexpr size_t kMostElements = size_t{128256} * 4096;
  for (void*& array : arrays) succeed(cudaMalloc(&array, kMostElements * sizeof(float)));
  std::puts("layer,type,m,n,k,microseconds");
  for (const Type& type : kTypes) {
    for (void* array : arrays) type.fill<<<1024, 256>>>(array, kMostElements);
    for (const Layer& layer : kLayers) {
      for (const int m : {1, 16, 128, 512, 2048})
        print(layer, type, m, time_graph(kCalls, kRuns, [&] { multiply(layer, type, m); }) / kCalls);
    }
  }
}

/// Simulated times depend on no values, and repeat. So a large product is timed with fewer calls, each of
/// which bears its usual tenth of what launching and timing a graph costs. Graphs of a tiny kernel show that.
void simulate(const Layer& layer, const Type& type, int m) {
  const size_t counts[]{size_t(layer.n) * layer.k, size_t(m) * layer.k, size_t(m) * layer.n};
  for (int i = 0; i < 3; ++i) succeed(cudaMalloc(&arrays[i], counts[i] * sizeof(float)));
  const auto nothing = [&] { type.fill<<<1, 1, 0, stream>>>(nullptr, 0); };
  const float overhead = 2 * time_graph(1, 3, nothing) - time_graph(2, 3, nothing);
  const double effort = counts[0] * (200. + m * (type.name == std::string("fp32") ? 30 : 1));
  const int calls = std::clamp(static_cast<int>(1e10 / effort), 1, kCalls);
  const float all = time_graph(calls, 1, [&] { multiply(layer, type, m); });
  print(layer, type, m, (all - overhead) / calls + overhead / kCalls);
}

int main(int argc, char** argv) {
  succeed(cublasCreate(&handle) | cudaStreamCreate(&stream));
  succeed(cublasSetStream(handle, stream));
  if (argc == 1) return measure_all(), 0;
  for (const Layer& layer : kLayers) {
    for (const Type& type : kTypes) {
      if (argc == 4 && argv[1] == std::string(layer.name) && argv[2] == std::string(type.name))
        return simulate(layer, type, std::atoi(argv[3])), 0;
    }
  }
  std::fputs("usage: products [LAYER TYPE M]\n", stderr);
  return 2;
}
