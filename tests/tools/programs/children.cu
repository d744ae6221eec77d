// Prints what the device runtime and conditional nodes answer. It uses nothing of warpsim, and
// children.h200.txt is what it printed on an H200.
#include <cstdio>

#define show(...) std::printf("%s: %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))
#define note(...) \
  printf("%s: %d", #__VA_ARGS__, static_cast<int>(__VA_ARGS__)), printf(", last %d\n", cudaGetLastError())

__device__ long long digits;
__device__ int words[64];

__global__ void append(int digit) { digits = digits * 10 + digit; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void through_child(int digit) {
  digits = digits * 10 + digit;
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digit + 2);
  append<<<1, 1, 0, cudaStreamFireAndForget>>>(digit + 1);
}
__device__ void (*appender)(int) = append;

long long take_digits() {
  long long value = -1, zero = 0;
  cudaMemcpyFromSymbol(&value, digits, sizeof value);
  cudaMemcpyToSymbol(digits, &zero, sizeof zero);
  return value;
}

__global__ void in_order() {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(7);
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  through_child<<<1, 1, 0, first>>>(1);
  appender<<<1, 1, 0, first>>>(4);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event, 0);
  append<<<1, 1, 0, second>>>(5);
  int* parameter = static_cast<int*>(cudaGetParameterBuffer(4, 4));
  *parameter = 6;
  cudaLaunchDevice(reinterpret_cast<void*>(append), parameter, 1, 1, 0, second);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(8);
}

__global__ void descend(int left) {
  ++digits;
  if (left != 0) descend<<<1, 1>>>(left - 1);
}
__global__ void count() { atomicAdd(reinterpret_cast<unsigned long long*>(&digits), 1); }
__global__ void crowd() {
  count<<<1, 1, 0, cudaStreamTailLaunch>>>();
  if (const cudaError_t error = cudaGetLastError()) words[0] = error;
}

__global__ void print_words(int* piece) {
  for (int word = 0; word < 32; ++word) printf("%x ", words[word]);
  printf("\n");
  note(cudaFree(piece));
}
__global__ void transfers() {
  int* piece = nullptr;
  note(cudaMalloc(&piece, 64));
  for (int word = 0; word < 16; ++word) piece[word] = word + 1;
  note(cudaMemsetAsync(words, 0, sizeof words));
  note(cudaMemcpyAsync(words, piece, 12, cudaMemcpyDeviceToDevice));
  note(cudaMemcpy2DAsync(words + 4, 12, piece, 16, 8, 2, cudaMemcpyDeviceToDevice));
  note(cudaMemset2DAsync(words + 12, 8, 0x1a, 1, 2));
  note(cudaMemset3DAsync({words + 16, 4, 4, 3}, 0x2b, {2, 2, 2}));
  cudaMemcpy3DParms box{};
  box.srcPtr = {piece, 8, 8, 2};
  box.srcPos = {4, 1, 1};
  box.dstPtr = {words + 24, 8, 8, 2};
  box.extent = {4, 1, 2};
  box.kind = cudaMemcpyDeviceToDevice;
  note(cudaMemcpy3DAsync(&box));
  print_words<<<1, 1>>>(piece);
}

__global__ void mistakes() {
  note((bounded<<<0, 1>>>(), cudaPeekAtLastError()));
  note((append<<<1, 1025>>>(1), cudaPeekAtLastError()));
  note((append<<<dim3(1, 65536), 1>>>(1), cudaPeekAtLastError()));
  note((bounded<<<1, 128>>>(), cudaPeekAtLastError()));
  note((bounded<<<1, 1, 49 << 10>>>(), cudaPeekAtLastError()));
  cudaStream_t stream;
  cudaEvent_t event;
  void* piece = nullptr;
  note(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  note(cudaStreamCreateWithFlags(&stream, 8));
  note(cudaEventCreateWithFlags(&event, cudaEventDefault));
  note(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  note(cudaEventRecord(event, cudaStreamTailLaunch));
  note(cudaEventRecord(event, cudaStreamFireAndForget));
  note(cudaStreamWaitEvent(cudaStreamTailLaunch, event, 0));
  note(cudaStreamWaitEvent(cudaStreamFireAndForget, event, 0));
  note(cudaStreamWaitEvent(nullptr, event, 0));
  note(cudaEventDestroy(event));
  note(cudaMalloc(&piece, 1 << 30));
  note(cudaMalloc(&piece, 0));
  note(cudaFree(nullptr));
  note(cudaMemcpyAsync(words, words + 1, 4, cudaMemcpyHostToDevice));
  note(cudaMemcpyAsync(words, words + 1, 4, cudaMemcpyDefault));
  note(cudaMemcpyAsync(words, words + 1, 0, cudaMemcpyDeviceToDevice));
  printf("%s: %s\n", cudaGetErrorName(cudaErrorInvalidValue), cudaGetErrorString(cudaErrorInvalidValue));
}

__global__ void queries() {
  int value = -1;
  size_t limit = 0;
  cudaFuncAttributes kernel{};
  cudaFuncCache cache = cudaFuncCachePreferL1;
  note((cudaGetDevice(&value), value));
  note((cudaGetDeviceCount(&value), value));
  note((cudaRuntimeGetVersion(&value), value));
  note((cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0), value));
  note(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 5));
  note(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(9999), 0));
  note((cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount), limit));
  note((cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize), limit));
  note((cudaDeviceGetCacheConfig(&cache), cache));
  note((cudaFuncGetAttributes(&kernel, bounded), kernel.maxThreadsPerBlock));
  note((cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, append, 256, 0), value));
}

__global__ void decide(cudaGraphConditionalHandle handle, unsigned value) {
  cudaGraphSetConditional(handle, value);
}
__global__ void go_on_below(cudaGraphConditionalHandle handle, long long limit) {
  cudaGraphSetConditional(handle, digits < limit);
}

cudaGraph_t new_graph() {
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  return graph;
}

cudaGraphConditionalHandle new_handle(cudaGraph_t graph, unsigned value, unsigned flags = 1) {
  cudaGraphConditionalHandle handle = 0;
  cudaGraphConditionalHandleCreate(&handle, graph, value, flags);
  return handle;
}

cudaGraph_t* bodies = nullptr;
cudaGraphNode_t node = nullptr;

/// After the graph's latest node.
cudaError_t branch(cudaGraph_t graph, cudaGraphConditionalHandle handle, int type, unsigned size) {
  cudaGraphNode_t nodes[8];
  size_t count = 8;
  cudaGraphGetNodes(graph, nodes, &count);
  cudaGraphNodeParams parameters{cudaGraphNodeTypeConditional};
  parameters.conditional = {handle, static_cast<cudaGraphConditionalNodeType>(type), size};
  const cudaError_t error = cudaGraphAddNode(&node, graph, count == 0 ? nullptr : nodes + count - 1, nullptr,
                                             count != 0, &parameters);
  bodies = parameters.conditional.phGraph_out;
  return error;
}

template <class Submit>
cudaError_t capture(cudaGraph_t graph, Submit submit) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed);
  submit(stream);
  return cudaStreamEndCapture(stream, &graph);
}

void add_digit(cudaGraph_t graph, int digit) {
  capture(graph, [&](cudaStream_t stream) { append<<<1, 1, 0, stream>>>(digit); });
}

cudaGraphExec_t executable = nullptr;

long long run(cudaGraph_t graph, int launches = 1) {
  if (const cudaError_t error = cudaGraphInstantiate(&executable, graph)) return -error;
  while (launches-- != 0) cudaGraphLaunch(executable, nullptr);
  cudaGraphExecDestroy(executable);
  return take_digits();
}

cudaGraph_t choice(int type, unsigned size, unsigned value, int first_digit = 1) {
  cudaGraph_t graph = new_graph();
  const cudaGraphConditionalHandle handle = new_handle(graph, 0, 0);
  capture(graph, [&](cudaStream_t stream) { decide<<<1, 1, 0, stream>>>(handle, value); });
  branch(graph, handle, type, size);
  for (unsigned body = 0; body < size; ++body) add_digit(bodies[body], first_digit + body);
  return graph;
}

/// A loop whose body holds another conditional node.
cudaGraph_t nested_loop() {
  cudaGraph_t graph = new_graph();
  const cudaGraphConditionalHandle loop = new_handle(graph, 1);
  branch(graph, loop, cudaGraphCondTypeWhile, 1);
  cudaGraph_t body = bodies[0];
  const cudaGraphConditionalHandle inner = new_handle(body, 1);
  capture(body, [&](cudaStream_t stream) {
    append<<<1, 1, 0, stream>>>(1);
    go_on_below<<<1, 1, 0, stream>>>(loop, 1000);
  });
  branch(body, inner, cudaGraphCondTypeIf, 2);
  add_digit(bodies[1], 3);
  capture(bodies[0], [&](cudaStream_t stream) {
    append<<<1, 1, 0, stream>>>(2);
    decide<<<1, 1, 0, stream>>>(inner, 0);
  });
  return graph;
}

void conditionals() {
  show(run(choice(cudaGraphCondTypeIf, 1, 7)));
  show(run(choice(cudaGraphCondTypeIf, 1, 0)));
  show(run(choice(cudaGraphCondTypeIf, 2, 0)));
  show(run(choice(cudaGraphCondTypeSwitch, 3, 2)));
  show(run(choice(cudaGraphCondTypeSwitch, 3, 3)));
  show(run(nested_loop(), 2));

  cudaGraph_t graph = new_graph(), clone = nullptr;
  cudaGraphConditionalHandle handle = 0;
  show(cudaGraphConditionalHandleCreate(&handle, graph, 0, 2));
  show(cudaGraphConditionalHandleCreate(&handle, graph, 1, cudaGraphCondAssignDefault));
  add_digit(graph, 1);
  show(run(graph));
  show(branch(graph, handle, cudaGraphCondTypeIf, 3));
  show(branch(graph, handle, cudaGraphCondTypeWhile, 2));
  show(branch(graph, handle, cudaGraphCondTypeSwitch, 0));
  show(branch(graph, handle, 3, 1));
  show(branch(graph, handle, cudaGraphCondTypeIf, 1));
  cudaGraph_t body = bodies[0];
  cudaGraphNodeType type{};
  show((cudaGraphNodeGetType(node, &type), type));
  show(run(graph));
  show(branch(graph, handle, cudaGraphCondTypeIf, 1));
  show(cudaGraphClone(&clone, graph));
  show(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
  const cudaHostNodeParams host{[](void*) {}};
  show(cudaGraphAddHostNode(&node, body, nullptr, 0, &host));
  show(run(graph));

  graph = choice(cudaGraphCondTypeIf, 1, 1);
  cudaGraphExec_t second = nullptr;
  cudaGraphExecUpdateResultInfo update{};
  show(cudaGraphInstantiate(&executable, graph));
  show(cudaGraphInstantiate(&second, graph));
  show(cudaGraphExecUpdate(executable, choice(cudaGraphCondTypeIf, 1, 1, 5), &update));
  show((cudaGraphLaunch(executable, nullptr), take_digits()));
  show(cudaGraphExecUpdate(executable, choice(cudaGraphCondTypeIf, 2, 1), &update));
  show(update.result);
}

int main() {
  in_order<<<1, 1>>>();
  append<<<1, 1>>>(9);
  show(take_digits());
  descend<<<1, 1>>>(100);
  show(take_digits());
  for (const auto kernel : {transfers, mistakes, queries}) {
    kernel<<<1, 1>>>();
    show(cudaDeviceSynchronize());
  }
  show(take_digits());
  int error = 0;
  crowd<<<3000, 1>>>();
  show(take_digits());
  show((cudaMemcpyFromSymbol(&error, words, sizeof error), error));
  show(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
  crowd<<<3000, 1>>>();
  show(take_digits());
  conditionals();
}
