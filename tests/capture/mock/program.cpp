// A program for the mock driver: `mock_program CASE` launches the kernels of programs/kernels.cuh.
#include <cuda.h>
#include <cudaProfiler.h>
#include <nvtx3/nvToolsExt.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr unsigned kBlocks = 4, kThreads = 64, kCount = kBlocks * kThreads;

void check(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  std::fprintf(stderr, "driver error %d\n", result);
  std::exit(1);
}

template <class T>
CUdeviceptr upload(const std::vector<T>& values) {
  CUdeviceptr address = 0;
  check(cuMemAlloc(&address, values.size() * sizeof(T)));
  check(cuMemcpyHtoD(address, values.data(), values.size() * sizeof(T)));
  return address;
}

CUdeviceptr random_values(std::size_t count = kCount) {
  std::vector<int> values(count);
  std::mt19937 random(count);
  for (int& value : values) value = static_cast<int>(random() % 1000);
  return upload(values);
}

void print_sum(CUdeviceptr address, unsigned count) {
  std::vector<int> values(count);
  check(cuMemcpyDtoH(values.data(), address, count * sizeof(int)));
  std::printf("%d\n", std::accumulate(values.begin(), values.end(), 0));
}

CUmodule load(const char* cubin = MOCK_CUBINS "/kernels.cubin") {
  CUmodule module = nullptr;
  check(cuModuleLoad(&module, cubin));
  return module;
}

CUfunction kernel(CUmodule module, const char* name) {
  CUfunction function = nullptr;
  check(cuModuleGetFunction(&function, module, name));
  return function;
}

template <class T>
void set_variable(CUmodule module, const char* name, const std::vector<T>& values) {
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  check(cuModuleGetGlobal(&address, &bytes, module, name));
  check(cuMemcpyHtoD(address, values.data(), bytes));
}

CUresult launch(CUfunction function, unsigned blocks, std::vector<CUdeviceptr> values,
                CUstream stream = nullptr) {
  std::vector<void*> arguments;
  arguments.reserve(values.size());
  for (CUdeviceptr& value : values) arguments.push_back(&value);
  return cuLaunchKernel(function, blocks, 1, 1, kThreads, 1, 1, 0, stream, arguments.data(), nullptr);
}

void weigh(CUmodule module, CUdeviceptr in, CUdeviceptr out, CUstream stream = nullptr) {
  check(launch(kernel(module, "weigh"), kBlocks, {in, out}, stream));
}

/// Four kernels, of which the profiler is on for the middle two.
void chain() {
  const CUmodule module = load();
  const CUdeviceptr in = random_values(), out = random_values(), sums = random_values();
  set_variable<int>(module, "weights", {2, 3, 5, 7});
  set_variable<CUdeviceptr>(module, "hidden_output", {sums});
  weigh(module, in, out);
  check(cuProfilerStart());
  check(launch(kernel(module, "follow"), 1, {upload<CUdeviceptr>({upload<CUdeviceptr>({0, out}), in})}));

  CUlaunchAttribute pairs{.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  pairs.value.clusterDim = {2, 1, 1};
  const CUlaunchConfig config{kBlocks, 1, 1, kThreads, 1, 1, kThreads * sizeof(int), nullptr, &pairs, 1};
  CUdeviceptr buffer = out;
  std::size_t size = sizeof buffer;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  check(cuLaunchKernelEx(&config, kernel(module, "swap_in_cluster"), nullptr, extra));
  check(cuMemFree(in));
  if (std::getenv("MOCK_STOPS_PROFILER") != nullptr) check(cuProfilerStop());
  check(launch(kernel(module, "softplus"), kBlocks, {out, random_values()}));
  print_sum(sums, kThreads);
  print_sum(out, kThreads);
}

/// Two modules with a kernel of one name, and a library whose module is loaded by its first launch.
void namesakes() {
  const CUmodule first = load(), second = load(MOCK_CUBINS "/namesake.cubin");
  CUlibrary library = nullptr;
  CUkernel lazy = nullptr;
  check(cuLibraryLoadFromFile(&library, MOCK_CUBINS "/namesake.cubin", nullptr, nullptr, 0, nullptr, nullptr,
                              0));
  check(cuLibraryGetKernel(&lazy, library, "weigh"));
  const CUdeviceptr values = random_values();
  set_variable<int>(first, "weights", {2, 3, 5, 7});
  weigh(first, values, values);
  check(launch(reinterpret_cast<CUfunction>(lazy), kBlocks, {values, values}));
  weigh(second, values, values);
}

/// Ten launches on a large array that does not change, beside one that none of them uses.
void repeats() {
  const CUmodule module = load();
  const CUdeviceptr in = random_values(1 << 18), out = random_values();
  random_values(1 << 20);
  for (int i = 0; i < 10; ++i) weigh(module, in + i * sizeof(int), out);
  print_sum(out, kCount);
}

/// Each launch has a large array of its own.
void growing() {
  const CUmodule module = load();
  const CUdeviceptr out = random_values();
  for (int i = 0; i < 4; ++i) weigh(module, random_values((1 << 18) + i) + i * sizeof(int), out);
  print_sum(out, kCount);
}

CUstream new_stream(unsigned flags = CU_STREAM_NON_BLOCKING) {
  CUstream stream = nullptr;
  check(cuStreamCreate(&stream, flags));
  return stream;
}

/// Two kernels in a row, and beside the second a fill. It runs twice, the second time on other values.
void graph() {
  const CUmodule module = load();
  CUdeviceptr values = random_values(), others = random_values(2 * kCount);
  const CUdeviceptr filled = random_values();
  const CUstream stream = new_stream();
  set_variable<int>(module, "weights", {2, 3, 5, 7});
  CUgraph recorded = nullptr;
  check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  for (int i = 0; i < 2; ++i) weigh(module, values, values, stream);
  check(launch(kernel(module, "softplus"), kBlocks, {values, random_values()}));
  check(cuStreamEndCapture(stream, &recorded));

  CUgraphNode first = nullptr, added = nullptr;
  std::size_t count = 1;
  check(cuGraphGetNodes(recorded, &first, &count));
  const CUDA_MEMSET_NODE_PARAMS fill{filled, 0, 1, 1, kCount, 1};
  check(cuGraphAddMemsetNode(&added, recorded, &first, 1, &fill, nullptr));
  if (std::getenv("MOCK_HOST_NODE") != nullptr)
    check(cuGraphAddHostNode(&added, recorded, nullptr, 0, nullptr));
  CUgraphExec executable = nullptr;
  check(cuGraphInstantiate(&executable, recorded, 0));
  check(cuGraphLaunch(executable, stream));

  void* arguments[] = {&others, &values};
  const CUDA_KERNEL_NODE_PARAMS changed{.func = kernel(module, "weigh"), .kernelParams = arguments};
  check(cuGraphExecKernelNodeSetParams(executable, first, &changed));
  check(cuGraphDestroy(recorded));
  check(cuGraphLaunch(executable, stream));
  weigh(module, values, values, stream);
  for (const CUdeviceptr each : {values, filled}) print_sum(each, kCount);
}

void streams() {
  const CUmodule module = load();
  const CUdeviceptr values = random_values();
  const CUstream free = new_stream(), blocking = new_stream(CU_STREAM_DEFAULT);
  int unique = 0;
  const auto event = reinterpret_cast<CUevent>(&unique);
  weigh(module, values, values, free);
  check(cuEventRecord(event, free));
  check(cuMemsetD8Async(values, 1, kCount, free));
  check(cuStreamWaitEvent(blocking, event, 0));
  weigh(module, values, values, blocking);
  check(cuStreamSynchronize(free));
  print_sum(values, kCount);
}

/// The kernel MOCK_KERNEL five times: twice alike, on equal values elsewhere, on other values, and on the
/// first values with its output moved on by a KiB. Then once in place, and once with its output moved by a
/// word.
void steered() {
  const CUfunction function = kernel(load(MOCK_CUBINS "/steered.cubin"), std::getenv("MOCK_KERNEL"));
  const auto zeros = [] { return upload(std::vector<int>(2 * kCount)); };
  const auto run = [&](CUdeviceptr in, CUdeviceptr out, std::size_t offset = 0) {
    check(cuMemsetD8Async(out, 0, in == out ? 0 : 2 * kCount * sizeof(int), nullptr));
    check(launch(function, kBlocks, {in, out + offset}));
  };
  const CUdeviceptr in = random_values(), out = zeros();
  run(in, out);
  run(in, out);
  const CUdeviceptr equal = random_values();
  run(equal, zeros());
  const CUdeviceptr other = random_values(kCount + 1);
  run(other, zeros());
  run(in, out, kCount * sizeof(int));
  run(in, in);
  run(in, out, sizeof(int));
}

void threads() {
  const CUmodule module = load();
  const CUfunction function = kernel(module, "weigh");
  std::vector<std::jthread> workers;
  workers.reserve(4);
  for (int i = 0; i < 4; ++i) {
    workers.emplace_back([function] {
      for (int turn = 0; turn < 5; ++turn)
        check(launch(function, kBlocks, {random_values(), random_values()}));
    });
  }
}

/// Set on a function, on a library's kernel that is launched as a function, on neither, and on the context.
void cache_preferences() {
  const CUmodule module = load();
  const CUdeviceptr values = random_values();
  const CUfunction own = kernel(module, "weigh"), other = kernel(module, "softplus");
  CUlibrary library = nullptr;
  CUkernel lazy = nullptr;
  CUfunction loaded = nullptr;
  check(cuLibraryLoadFromFile(&library, MOCK_CUBINS "/kernels.cubin", nullptr, nullptr, 0, nullptr, nullptr,
                              0));
  check(cuLibraryGetKernel(&lazy, library, "weigh"));
  check(cuFuncSetCacheConfig(own, CU_FUNC_CACHE_PREFER_L1));
  check(cuKernelSetCacheConfig(lazy, CU_FUNC_CACHE_PREFER_EQUAL, 0));
  check(cuKernelGetFunction(&loaded, lazy));
  for (const CUfunction each : {own, loaded, other}) check(launch(each, kBlocks, {values, values}));
  check(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_SHARED));
  for (const CUfunction each : {own, other}) check(launch(each, kBlocks, {values, values}));
}

void disguised() { check(launch(kernel(load(), "fill_disguised"), 1, {~random_values()})); }

void killed() {
  chain();
  std::raise(SIGKILL);
}

void failing() {
  const CUmodule module = load();
  const CUdeviceptr values = random_values();
  weigh(module, values, values);
  if (launch(kernel(module, "softplus"), 0, {values, values}) == CUDA_SUCCESS) std::exit(2);
  check(launch(kernel(module, "fill_disguised"), 1, {0}));
  check(cuCtxSynchronize());
}

}  // namespace

int main(int, char** argv) {
  const std::map<std::string, void (*)()> cases{
      {"streams", streams},     {"steered", steered}, {"chain", chain},
      {"namesakes", namesakes}, {"repeats", repeats}, {"growing", growing},
      {"graph", graph},         {"threads", threads}, {"disguised", disguised},
      {"killed", killed},       {"failing", failing}, {"cache_preferences", cache_preferences}};
  check(cuInit(0));
  if (std::getenv("MOCK_STARTS_PROFILER") != nullptr) check(cuProfilerStart());
  if (const char* range = std::getenv("MOCK_RANGE")) nvtxRangePushA(range);
  cases.at(argv[1])();
}
