// Makes calls of the driver API, right and wrong, and prints what each returns. It uses nothing of warpsim:
// driver.h200.txt is what it printed on an H200 with CUDA 13.0.
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <thread>

void show_result(const char* call, CUresult result) {
  const char* name = "?";
  cuGetErrorName(result, &name);
  std::printf("%s: %s\n", call, name);
}

#define CALL(...) show_result(#__VA_ARGS__, __VA_ARGS__)
#define SHOW(...) std::printf("%s = %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

const std::string kHeader = ".version 8.0\n.target sm_80\n.address_size 64\n";

// Adds its second argument and the variable `offset` to the word at its first.
const std::string kAdd = kHeader + R"(
.visible .global .u32 offset = 100;
.visible .entry add(.param .u64 sum, .param .u32 term) {
  .reg .u64 %a; .reg .u32 %t, %o;
  ld.param.u64 %a, [sum]; ld.param.u32 %t, [term]; ld.global.u32 %o, [offset];
  add.u32 %t, %t, %o; red.add.u32 [%a], %t; ret;
})";

const std::string kCaller = kHeader + R"(
.extern .func (.param .u32 result) seven();
.visible .entry store(.param .u64 place) {
  .reg .u64 %a; .reg .u32 %r;
  { .param .u32 r; call (r), seven, (); ld.param.u32 %r, [r]; }
  ld.param.u64 %a, [place]; st.u32 [%a], %r; ret;
})";

const std::string kCallee =
    kHeader + ".visible .func (.param .u32 result) seven() { st.param.u32 [result], 7; ret; }";

__global__ void twice(unsigned* value) { *value *= 2; }

CUcontext context;
CUmodule module;
CUfunction add;
CUdeviceptr word;

unsigned word_at(CUdeviceptr address) {
  unsigned value = 0;
  cuCtxSynchronize();
  cuMemcpyDtoH(&value, address, sizeof value);
  return value;
}

CUresult launch_add(CUdeviceptr sum, unsigned term, CUstream stream = nullptr, unsigned threads = 1) {
  void* arguments[] = {&sum, &term};
  return cuLaunchKernel(add, 1, 1, 1, threads, 1, 1, 0, stream, arguments, nullptr);
}

void starting() {
  int number = 0;
  CUcontext other = nullptr;
  unsigned flags = 0;
  CALL(cuDriverGetVersion(&number));
  CALL(cuDeviceGetCount(&number));
  CALL(cuCtxGetCurrent(&other));
  CALL(cuMemAlloc(&word, 4));
  CALL(cuInit(1));
  CALL(cuInit(0));
  CALL(cuDeviceGet(&number, 7));
  CALL(cuDeviceGet(nullptr, 0));
  CALL(cuDeviceGetAttribute(&number, static_cast<CUdevice_attribute>(9999), 0));
  CALL(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 7));
  CALL(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0));
  SHOW(number);
  CALL(cuMemAlloc(&word, 4));
  CALL(cuCtxSynchronize());
  CALL(cuCtxGetDevice(&number));
  CALL(cuCtxPopCurrent(&other));
  CALL(cuModuleLoadData(&module, kAdd.c_str()));
  CALL(cuDevicePrimaryCtxRelease(0));

  CALL(cuCtxCreate(&other, nullptr, 0, 0));
  CALL(cuCtxGetApiVersion(other, &flags));
  SHOW(flags);
  CALL(cuCtxGetFlags(&flags));
  SHOW(flags);
  CALL(cuDevicePrimaryCtxGetState(0, &flags, &number));
  SHOW(number);
  CALL(cuCtxDestroy(nullptr));
  CALL(cuCtxDestroy(other));
  CALL(cuCtxGetCurrent(&other));
  SHOW(other == nullptr);
  CALL(cuCtxPushCurrent(nullptr));

  CALL(cudaFree(nullptr) == cudaSuccess ? cuCtxGetCurrent(&other) : CUDA_ERROR_UNKNOWN);
  CALL(cuDevicePrimaryCtxRetain(&context, 0));
  SHOW(other == context);
  CALL(cuCtxDestroy(context));
  std::thread([&] { CALL(cuMemAlloc(&word, 4)); }).join();
  CALL(cuCtxSetCurrent(nullptr));
  CALL(cuCtxSynchronize());
  CALL(cuCtxPushCurrent(context));
}

void memory() {
  CUdeviceptr start = 0, rows = 0;
  size_t size = 0, pitch = 0;
  unsigned values[4] = {1, 2, 3, 4}, type = 0;
  void* pinned = nullptr;
  CALL(cuMemAlloc(&word, 0));
  CALL(cuMemAlloc(&word, size_t{1} << 50));
  CALL(cuMemAlloc(nullptr, 4));
  CALL(cuMemAlloc(&word, 64));
  CALL(cuMemFree(0));
  CALL(cuMemFree(word + 4));
  CALL(cuMemGetAddressRange(&start, &size, word + 8));
  SHOW(start == word ? size : 0);
  CALL(cuMemGetAddressRange(&start, &size, 4096));
  CALL(cuMemcpyHtoD(word, values, sizeof values));
  CALL(cuMemcpyHtoD(0, values, sizeof values));
  CALL(cuMemcpyHtoD(word, values, 0));
  CALL(cuMemcpyDtoH(values, word + 60, sizeof values));
  CALL(cuMemcpyDtoD(word + 16, word + 4, 8));
  SHOW(word_at(word + 20));
  CALL(cuMemsetD16(word, 0x1234, 2));
  SHOW(word_at(word));
  CALL(cuMemsetD32(word + 2, 0, 1));
  CALL(cuMemsetD32(word, 0, 17));
  CALL(cuMemAllocPitch(&rows, &pitch, 100, 3, 3));
  CALL(cuMemAllocPitch(&rows, &pitch, 100, 3, 4));
  SHOW(pitch);
  CALL(cuMemsetD2D32(rows, pitch, 9, 25, 3));
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = values, copy.srcPitch = 8;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE, copy.dstDevice = rows, copy.dstPitch = pitch;
  copy.dstXInBytes = 4, copy.dstY = 1, copy.WidthInBytes = 8, copy.Height = 2;
  CALL(cuMemcpy2D(&copy));
  SHOW(word_at(rows + 2 * pitch) * 10 + word_at(rows + 2 * pitch + 8));
  copy.srcPitch = 4;
  CALL(cuMemcpy2D(&copy));
  CALL(cuMemHostAlloc(&pinned, 64, CU_MEMHOSTALLOC_DEVICEMAP));
  CALL(cuMemHostGetDevicePointer(&start, pinned, 0));
  CALL(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, start));
  SHOW(type);
  CALL(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, word));
  SHOW(type);
  CALL(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, reinterpret_cast<CUdeviceptr>(values)));
  CALL(cuPointerGetAttribute(&start, CU_POINTER_ATTRIBUTE_HOST_POINTER, word));
  CALL(cuMemHostUnregister(values));
  CALL(cuMemFreeHost(values));
  CALL(cuMemFreeHost(pinned));
  CALL(cuMemFree(rows));
  CALL(cuMemFree(rows));
  SHOW(cudaGetLastError());
}

void modules() {
  char log[400] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
  CUdeviceptr variable = 0;
  size_t size = 0;
  unsigned count = 0;
  int number = 0, threads = 0;
  CALL(cuModuleLoad(&module, "missing.cubin"));
  CALL(cuModuleLoadData(&module, nullptr));
  CALL(cuModuleLoadData(&module,
                        "no code at all, but long enough for any header that the driver may look for"));
  CALL(cuModuleLoadData(&module, ".version 8.7\n.target sm_120\n.address_size 64\n.entry k() { ret; }"));
  CALL(cuModuleLoadDataEx(&module, (kHeader + ".entry k() { nonsense; }").c_str(), 2, options, values));
  SHOW(std::strstr(log, "nonsense") != nullptr);
  CALL(cuModuleLoadData(&module, kAdd.c_str()));
  CALL(cuModuleGetFunction(&add, module, "subtract"));
  CALL(cuModuleGetFunction(&add, nullptr, "add"));
  CALL(cuModuleGetFunction(&add, module, "add"));
  CALL(cuModuleGetFunctionCount(&count, module));
  SHOW(count);
  CALL(cuModuleGetGlobal(&variable, &size, module, "add"));
  CALL(cuModuleGetGlobal(&variable, &size, module, "offset"));
  SHOW(word_at(variable) + size);
  CALL(cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_BINARY_VERSION, add));
  SHOW(number);
  CALL(cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_MAX, add));
  CALL(cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_NUM_REGS, nullptr));
  CALL(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 20));
  CALL(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_NUM_REGS, 32));
  CALL(cuOccupancyMaxPotentialBlockSize(&number, &threads, add, nullptr, 20000, 700));
  SHOW(number * 10000 + threads);

  CUlinkState link;
  CUmodule linked;
  CUfunction store;
  void *cubin = nullptr, *arguments[] = {&word};
  CALL(cuLinkCreate(0, nullptr, nullptr, &link));
  CALL(cuLinkAddFile(link, CU_JIT_INPUT_PTX, "missing.ptx", 0, nullptr, nullptr));
  for (std::string part : {kCaller, kCallee})
    CALL(cuLinkAddData(link, CU_JIT_INPUT_PTX, part.data(), part.size() + 1, "part", 0, nullptr, nullptr));
  CALL(cuLinkComplete(link, &cubin, &size));
  CALL(cuModuleLoadData(&linked, cubin));
  CALL(cuLinkDestroy(link));
  CALL(cuModuleGetFunction(&store, linked, "store"));
  CALL(cuLaunchKernel(store, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(word_at(word));
  CALL(cuModuleUnload(linked));
  CALL(cuModuleUnload(nullptr));

  CUlibrary library;
  CUkernel kernel;
  unsigned term = 1;
  void* both[] = {&word, &term};
  CALL(cuLibraryLoadData(&library, kAdd.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  CALL(cuLibraryGetKernel(&kernel, library, "subtract"));
  CALL(cuLibraryGetKernel(&kernel, library, "add"));
  SHOW(cudaLaunchKernel(static_cast<const void*>(kernel), 1, 1, both));
  SHOW(word_at(word));
  CALL(cuLibraryUnload(library));
}

void launches() {
  struct {
    CUdeviceptr sum;
    unsigned term;
  } buffer = {word, 2};
  size_t size = 12;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  void* arguments[] = {&word, &buffer.term};
  CUfunction of_runtime;
  CALL(cuMemsetD32(word, 0, 1));
  CALL(launch_add(word, 1, nullptr, 3));
  CALL(launch_add(word, 1, nullptr, 0));
  CALL(launch_add(word, 1, nullptr, 2000));
  CALL(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  CALL(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 1 << 20, nullptr, arguments, nullptr));
  CALL(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  CALL(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, extra));
  CALL(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  CALL(cuLaunchCooperativeKernel(add, 100000, 1, 1, 1, 1, 1, 0, nullptr, arguments));
  SHOW(cudaGetFuncBySymbol(&of_runtime, reinterpret_cast<const void*>(twice)));
  CALL(cuLaunchKernel(of_runtime, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(word_at(word));
  SHOW(cudaGetLastError());
}

void streams_and_graphs() {
  CUstream stream;
  CUevent timed, untimed;
  CUgraph graph;
  CUgraphExec executable;
  CUgraphNode node;
  CUDA_KERNEL_NODE_PARAMS kernel;
  CUuserObject object;
  size_t count = 1;
  float milliseconds = 0;
  CALL(cuStreamCreate(&stream, 8));
  CALL(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  CALL(cuStreamDestroy(nullptr));
  CALL(cuEventCreate(&timed, 64));
  CALL(cuEventCreate(&timed, 0));
  CALL(cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING));
  CALL(cuEventQuery(timed));
  CALL(cuEventQuery(nullptr));
  CALL(cuEventElapsedTime(&milliseconds, timed, timed));
  CALL(cuEventRecord(timed, stream));
  CALL(cuEventRecord(untimed, stream));
  CALL(cuStreamSynchronize(stream));
  CALL(cuEventElapsedTime(&milliseconds, timed, untimed));
  CALL(cuEventElapsedTime(&milliseconds, timed, timed));

  CALL(cuStreamEndCapture(stream, &graph));
  CALL(cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL));
  CALL(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  CALL(launch_add(word, 5, stream));
  CALL(cuStreamEndCapture(stream, &graph));
  CALL(cuGraphGetNodes(graph, &node, &count));
  CALL(cuGraphKernelNodeGetParams(node, &kernel));
  SHOW(kernel.func == add);
  kernel.blockDimX = 2;
  CALL(cuGraphAddKernelNode(&node, graph, &node, 1, &kernel));
  CUlaunchAttributeValue attribute = {};
  attribute.priority = -1;
  CALL(cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_PRIORITY, &attribute));
  CALL(cuGraphKernelNodeGetAttribute(node, CU_LAUNCH_ATTRIBUTE_PRIORITY, &(attribute = {})));
  SHOW(attribute.priority);
  static volatile int destroyed = 0;
  CALL(cuUserObjectCreate(
      &object, nullptr, [](void*) { destroyed = 1; }, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
  CALL(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
  CALL(cuGraphInstantiate(&executable, graph, 0));
  CALL(cuGraphDestroy(graph));
  CALL(cuMemsetD32Async(word, 0, 1, stream));
  CALL(cuGraphLaunch(executable, stream));
  SHOW(word_at(word) + destroyed);
  CALL(cuGraphExecDestroy(executable));
  for (int turn = 0; turn < 5000 && destroyed == 0; ++turn)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  SHOW(destroyed);
  CALL(cuGraphLaunch(nullptr, stream));
  CALL(cuStreamDestroy(stream));
}

void virtual_memory() {
  CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED};
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle first, second;
  CUdeviceptr start = 0;
  size_t page = 0;
  unsigned long long flags = 0;
  CALL(cuMemGetAllocationGranularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  SHOW(page);
  CALL(cuMemCreate(&first, 1000, &properties, 0));
  CALL(cuMemCreate(&first, size_t{1} << 42, &properties, 0));
  CALL(cuMemCreate(&first, page, &properties, 0));
  CALL(cuMemCreate(&second, 2 * page, &properties, 0));
  CALL(cuMemAddressReserve(&start, 1000, 0, 0, 0));
  CALL(cuMemAddressReserve(&start, 8 * page, 0, 0, 0));
  CALL(cuMemMap(start + 512, page, 0, first, 0));
  CALL(cuMemMap(start, page, page, second, 0));
  CALL(cuMemMap(start, page, 0, first, 0));
  CALL(cuMemMap(start, page, 0, first, 0));
  CALL(cuMemMap(start + page, 2 * page, 0, second, 0));
  CALL(cuMemMap(start + 5 * page, page, 0, first, 0));
  CALL(cuMemSetAccess(start, 4 * page, &access, 1));
  CALL(cuMemSetAccess(start, 3 * page, &access, 1));
  CALL(cuMemGetAccess(&flags, &properties.location, start + 5 * page));
  SHOW(flags);
  CALL(cuMemSetAccess(start + 5 * page, page, &access, 1));
  CALL(cuMemRelease(first));
  CALL(cuMemsetD32(start + page - 4, 1, 2));
  CALL(launch_add(start + 6 * page - 4, 1));
  SHOW(word_at(start + page - 4) * 10 + word_at(start + page));
  CALL(cuMemFree(start));
  CALL(cuMemUnmap(start + page, page));
  CALL(cuMemUnmap(start, 3 * page));
  CALL(cuMemAddressFree(start, 8 * page));
  CALL(cuMemMap(start, 2 * page, 0, second, 0));
  CALL(cuMemSetAccess(start, 2 * page, &access, 1));
  SHOW(word_at(start));
  CALL(cuMemUnmap(start, 2 * page));
  CALL(cuMemUnmap(start + 5 * page, page));
  CALL(cuMemRelease(second));
  CALL(cuMemAddressFree(start, 8 * page));
}

void looking_up() {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* found = nullptr;
  const char* text = nullptr;
  CUdriverProcAddressQueryResult status;
  CALL(reinterpret_cast<CUresult (*)()>(dlsym(driver, "cuCtxSynchronize"))());
  CALL(cuGetProcAddress("cuNothing", &found, 13000, 0, &status));
  SHOW(status);
  CALL(cuGetProcAddress("cuMemAllocAsync", &found, 10000, 0, &status));
  SHOW(status);
  CALL(cuGetProcAddress("cuCtxCreate", &found, 12000, 0, &status));
  SHOW(found == dlsym(driver, "cuCtxCreate_v3"));
  CALL(cuGetProcAddress("cuMemcpyHtoD", &found, 13000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM,
                        &status));
  SHOW(found == dlsym(driver, "cuMemcpyHtoD_v2_ptds"));
  CALL(cuGetErrorName(static_cast<CUresult>(12345), &text));
  for (const int error : {1, 2, 3, 101, 200, 201, 209, 218, 301, 400, 500, 600, 701, 709, 801}) {
    cuGetErrorString(static_cast<CUresult>(error), &text);
    std::puts(text);
  }

  void* const nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  void* device = nullptr;
  int major = 0, minor = 0;
  SHOW(reinterpret_cast<int (*)()>(dlsym(nvml, "nvmlInit_v2"))());
  const auto by_index =
      reinterpret_cast<int (*)(unsigned, void**)>(dlsym(nvml, "nvmlDeviceGetHandleByIndex_v2"));
  SHOW(by_index(99, &device));
  SHOW(by_index(0, &device));
  reinterpret_cast<int (*)(void*, int*, int*)>(dlsym(nvml, "nvmlDeviceGetCudaComputeCapability"))(
      device, &major, &minor);
  SHOW(major * 10 + minor);
}

int main() {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  for (const auto part :
       {starting, memory, modules, launches, streams_and_graphs, virtual_memory, looking_up})
    part();
}
