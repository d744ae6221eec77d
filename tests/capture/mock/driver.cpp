// A stand-in for libcuda.so.1 and libcupti.so.13 together, with the emulator as its GPU. It calls a
// subscriber as CUPTI does, and loads a library's module during the first launch that needs it.
#include <cudaProfiler.h>
#include <cupti.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <deque>
#include <mutex>

#include "frontend/tracing/toolkit.hpp"
#include "sim/emulator/device.hpp"
#include "sim/support/error.hpp"

using namespace warpsim;

struct CUmod_st {
  isa::Cubin cubin;
  std::optional<emulator::ModuleId> id;
};

struct CUfunc_st {
  CUmodule module = nullptr;
  std::string symbol;
  bool is_library_kernel = false;
  CUfunction loaded = nullptr;  // of a library's kernel
};

struct CUgraphNode_st {
  CUfunction function = nullptr;
};

struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
};

namespace {

constexpr int kSmCount = 4, kBlocksPerSm = 2;

struct Mock {
  std::recursive_mutex mutex;
  emulator::Device gpu{{.sm_count = kSmCount, .nvdisasm = tracing::find_tool("nvdisasm")}};
  std::deque<CUmod_st> modules;
  std::deque<CUfunc_st> functions;
  std::deque<CUgraph_st> graphs;
  CUstream recording_stream = nullptr;
  CUdeviceptr next_address = 0x7f00'0000'0000;
  CUpti_CallbackFunc subscriber = nullptr;
  CUresult sticky_error = CUDA_SUCCESS;
  CUfunc_cache cache_preference = CU_FUNC_CACHE_PREFER_NONE;
  bool spoilt_recording = false;
};

Mock& mock() {
  static Mock state;
  return state;
}

/// Runs `body` between the subscriber's two callbacks.
template <class Arguments, class Body>
CUresult announced(const char* name, const Arguments& arguments, Body body) {
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{CUPTI_API_ENTER, name, &arguments, &result};
  if (mock().subscriber != nullptr) mock().subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, 0, &data);
  {
    const std::scoped_lock lock(mock().mutex);
    result = body();
  }
  data.callbackSite = CUPTI_API_EXIT;
  if (mock().subscriber != nullptr) mock().subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, 0, &data);
  return result;
}

template <class T, class Value>
CUresult give(T* place, Value value) {
  *place = value;
  return CUDA_SUCCESS;
}

emulator::ModuleId load(CUmodule module) {
  if (module->id) return *module->id;
  module->id = mock().gpu.load_module(module->cubin, {});
  CUpti_ModuleResourceData code{*module->id, module->cubin.image().size(), module->cubin.image().data()};
  const CUpti_ResourceData data{.resourceDescriptor = &code};
  if (mock().subscriber != nullptr)
    mock().subscriber(nullptr, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED, &data);
  return *module->id;
}

CUresult run(const CUlaunchConfig& config, CUfunction function, void** arguments, void** extra) {
  if (config.hStream != nullptr && config.hStream == mock().recording_stream) {
    mock().graphs.back().nodes.push_back({function});
    return CUDA_SUCCESS;
  }
  if (config.gridDimX == 0) return CUDA_ERROR_INVALID_VALUE;
  emulator::Device& gpu = mock().gpu;
  const emulator::FunctionId id = gpu.find_function(load(function->module), function->symbol).value_or(0);
  trace::Launch launch{
      .grid = {config.gridDimX}, .block = {config.blockDimX}, .dynamic_shared_bytes = config.sharedMemBytes};
  if (config.numAttrs != 0) launch.cluster.x = config.attrs[0].value.clusterDim.x;
  std::vector<std::byte> parameters;
  for (const emulator::Parameter& each : gpu.info(id).parameters) {
    const void* source = arguments != nullptr ? *arguments++ : static_cast<char*>(extra[1]) + each.offset;
    parameters.resize(each.offset + each.size);
    std::memcpy(&parameters[each.offset], source, each.size);
  }
  try {
    gpu.run(id, launch, parameters, kSmCount * kBlocksPerSm, nullptr);
  } catch (const ProgramError&) {
    mock().sticky_error = CUDA_ERROR_ILLEGAL_ADDRESS;
  }
  return CUDA_SUCCESS;
}

CUresult copy(void* destination, const void* source, std::size_t bytes) {
  if (destination == nullptr || source == nullptr) return CUDA_ERROR_INVALID_VALUE;
  std::memcpy(destination, source, bytes);
  return CUDA_SUCCESS;
}

}  // namespace

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*) {
  if (std::getenv("MOCK_HAS_PROFILER") != nullptr) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  mock().subscriber = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(std::uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain) {
  return CUPTI_SUCCESS;
}

CUresult cuInit(unsigned) {
  const char* injected = std::getenv("CUDA_INJECTION64_PATH");
  if (injected != nullptr)
    reinterpret_cast<int (*)()>(dlsym(dlopen(injected, RTLD_NOW), "InitializeInjection"))();
  if (mock().subscriber != nullptr)
    mock().subscriber(nullptr, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CU_INIT_FINISHED, nullptr);
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  return give(text, error == CUDA_ERROR_ILLEGAL_ADDRESS ? "illegal address" : "invalid argument");
}

CUresult cuCtxGetCurrent(CUcontext* context) { return give(context, nullptr); }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuCtxGetDevice(CUdevice* device) { return give(device, 0); }
CUresult cuDeviceGetName(char* name, int, CUdevice) { return copy(name, "Mock", sizeof "Mock"); }
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute, CUdevice) { return give(value, kSmCount); }

CUresult cuCtxSynchronize() {
  const std::scoped_lock lock(mock().mutex);
  mock().spoilt_recording |= mock().recording_stream != nullptr;
  return mock().sticky_error;
}

CUresult cuProfilerStart() {
  return announced("cuProfilerStart", 0, [] { return CUDA_SUCCESS; });
}

CUresult cuProfilerStop() {
  return announced("cuProfilerStop", 0, [] { return CUDA_SUCCESS; });
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  return announced("cuMemAlloc_v2", cuMemAlloc_v2_params{address, bytes}, [&] {
    mock().gpu.place({mock().next_address, bytes});
    return give(address, std::exchange(mock().next_address, mock().next_address + (1 << 30)));
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return announced("cuMemFree_v2", cuMemFree_v2_params{address},
                   [&] { return mock().gpu.release(address) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; });
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, std::size_t* bytes, CUdeviceptr address) {
  const std::scoped_lock lock(mock().mutex);
  const auto range = mock().gpu.find_allocation(address);
  if (!range) return CUDA_ERROR_NOT_FOUND;
  *start = range->address;
  return give(bytes, range->size);
}

CUresult cuMemcpyDtoH(void* host, CUdeviceptr address, std::size_t bytes) {
  return announced("cuMemcpyDtoH_v2", 0,
                   [&] { return copy(host, mock().gpu.host_view(address, bytes), bytes); });
}

CUresult cuMemcpyHtoD(CUdeviceptr address, const void* host, std::size_t bytes) {
  return announced("cuMemcpyHtoD_v2", 0,
                   [&] { return copy(mock().gpu.host_view(address, bytes), host, bytes); });
}

CUresult cuModuleLoad(CUmodule* module, const char* file) {
  return announced("cuModuleLoad", cuModuleLoad_params{module, file}, [&] {
    load(*module = &mock().modules.emplace_back(CUmod_st{isa::Cubin(file)}));
    return CUDA_SUCCESS;
  });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* file, CUjit_option*, void**, unsigned,
                               CUlibraryOption*, void**, unsigned) {
  return give(library, reinterpret_cast<CUlibrary>(&mock().modules.emplace_back(CUmod_st{isa::Cubin(file)})));
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* bytes, CUmodule module, const char* symbol) {
  const std::scoped_lock lock(mock().mutex);
  const auto range = mock().gpu.find_variable(load(module), symbol);
  if (!range) return CUDA_ERROR_NOT_FOUND;
  *address = range->address;
  return give(bytes, range->size);
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* symbol) {
  return give(function, &mock().functions.emplace_back(CUfunc_st{module, symbol}));
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* symbol) {
  const CUfunc_st lazy{reinterpret_cast<CUmodule>(library), symbol, true};
  return give(kernel, reinterpret_cast<CUkernel>(&mock().functions.emplace_back(lazy)));
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  return announced("cuKernelGetFunction", cuKernelGetFunction_params{function, kernel}, [&] {
    CUfunc_st& lazy = *reinterpret_cast<CUfunction>(kernel);
    load(lazy.module);
    if (lazy.loaded == nullptr) cuModuleGetFunction(&lazy.loaded, lazy.module, lazy.symbol.c_str());
    return give(function, lazy.loaded);
  });
}

CUresult cuKernelGetName(const char** symbol, CUkernel kernel) {
  return give(symbol, reinterpret_cast<CUfunction>(kernel)->symbol.c_str());
}

CUresult cuFuncGetName(const char** symbol, CUfunction function) {
  return function->is_library_kernel ? CUDA_ERROR_INVALID_HANDLE : give(symbol, function->symbol.c_str());
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return function->is_library_kernel ? CUDA_ERROR_INVALID_HANDLE : give(module, function->module);
}

CUresult cuFuncLoad(CUfunction) { return CUDA_SUCCESS; }

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction) {
  return give(value, which == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT ? -1 : 0);
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache preference) {
  return announced("cuFuncSetCacheConfig", cuFuncSetCacheConfig_params{function, preference},
                   [] { return CUDA_SUCCESS; });
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache preference, CUdevice device) {
  return announced("cuKernelSetCacheConfig", cuKernelSetCacheConfig_params{kernel, preference, device},
                   [] { return CUDA_SUCCESS; });
}

CUresult cuCtxSetCacheConfig(CUfunc_cache preference) { return give(&mock().cache_preference, preference); }
CUresult cuCtxGetCacheConfig(CUfunc_cache* preference) { return give(preference, mock().cache_preference); }

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction, int, std::size_t) {
  return give(blocks, kBlocksPerSm);
}

CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                        unsigned bz, unsigned shared, CUstream stream, void** arguments, void** extra) {
  const cuLaunchKernel_params call{function, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra};
  return announced("cuLaunchKernel", call,
                   [&] { return run({gx, gy, gz, bx, by, bz, shared, stream}, function, arguments, extra); });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
  return announced("cuLaunchKernelEx", cuLaunchKernelEx_params{config, function, arguments, extra},
                   [&] { return run(*config, function, arguments, extra); });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  return announced("cuStreamBeginCapture_v2", 0, [&] {
    mock().graphs.emplace_back();
    return give(&mock().recording_stream, stream);
  });
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  const bool is_recorded = stream != nullptr && stream == mock().recording_stream;
  return give(status, is_recorded ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuStreamEndCapture(CUstream, CUgraph* graph) {
  return announced("cuStreamEndCapture", 0, [&] {
    mock().recording_stream = nullptr;
    return mock().spoilt_recording ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
                                   : give(graph, &mock().graphs.back());
  });
}

CUresult cuGraphInstantiate(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  return announced("cuGraphInstantiateWithFlags",
                   cuGraphInstantiateWithFlags_params{executable, graph, flags},
                   [&] { return give(executable, reinterpret_cast<CUgraphExec>(graph)); });
}

/// Its kernels do not run: a capture only names them.
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return announced("cuGraphLaunch", cuGraphLaunch_params{executable, stream}, [] { return CUDA_SUCCESS; });
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, std::size_t* count) {
  for (std::size_t i = 0; nodes != nullptr && i < *count; ++i) nodes[i] = &graph->nodes[i];
  return give(count, graph->nodes.size());
}

CUresult cuGraphNodeGetType(CUgraphNode, CUgraphNodeType* type) {
  return give(type, CU_GRAPH_NODE_TYPE_KERNEL);
}
CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode, CUgraph*) { return CUDA_ERROR_INVALID_VALUE; }

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* launch) {
  return give(&launch->func, node->function);
}
