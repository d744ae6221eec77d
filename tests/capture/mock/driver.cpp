// The mock driver's modules, memory, streams and launches.
#include <cudaProfiler.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>

#include "sim/support/error.hpp"
#include "tests/capture/mock/mock.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

emulator::ModuleId load(CUmodule module) {
  if (module->id) return *module->id;
  module->id = mock().gpu.load_module(module->cubin, {});
  CUpti_ModuleResourceData code{*module->id, module->cubin.image().size(), module->cubin.image().data()};
  const CUpti_ResourceData data{.resourceDescriptor = &code};
  if (mock().subscriber != nullptr)
    mock().subscriber(nullptr, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED, &data);
  return *module->id;
}

CUresult copy(void* destination, const void* source, std::size_t bytes) {
  if (destination == nullptr || source == nullptr) return CUDA_ERROR_INVALID_VALUE;
  std::memcpy(destination, source, bytes);
  return CUDA_SUCCESS;
}

}  // namespace

Mock& test::mock() {
  static Mock state;
  return state;
}

CUresult test::run(const CUlaunchConfig& config, CUfunction function, void** arguments, void** extra) {
  if (config.gridDimX == 0) return CUDA_ERROR_INVALID_VALUE;
  emulator::Device& gpu = mock().gpu;
  const emulator::FunctionId id = gpu.find_function(load(function->module), function->symbol).value_or(0);
  if (config.hStream != nullptr && config.hStream == mock().recording_stream) {
    record_kernel(config, function, arguments, gpu.info(id).parameters.size());
    return CUDA_SUCCESS;
  }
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
CUresult cuCtxGetId(CUcontext, unsigned long long* id) { return give(id, 1); }
CUresult cuCtxGetDevice(CUdevice* device) { return give(device, 0); }
CUresult cuDeviceGetName(char* name, int, CUdevice) { return copy(name, "Mock", sizeof "Mock"); }
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute, CUdevice) { return give(value, kSmCount); }

CUresult cuCtxSynchronize() {
  return announced("cuCtxSynchronize", 0, [] {
    mock().spoilt_recording |= mock().recording_stream != nullptr;
    return mock().sticky_error;
  });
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
  return announced("cuMemcpyDtoH_v2", cuMemcpyDtoH_v2_params{host, address, bytes},
                   [&] { return copy(host, mock().gpu.host_view(address, bytes), bytes); });
}

CUresult cuMemcpyHtoD(CUdeviceptr address, const void* host, std::size_t bytes) {
  return announced("cuMemcpyHtoD_v2", cuMemcpyHtoD_v2_params{address, host, bytes},
                   [&] { return copy(mock().gpu.host_view(address, bytes), host, bytes); });
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, std::size_t count, CUstream stream) {
  return announced("cuMemsetD8Async", cuMemsetD8Async_params{address, value, count, stream}, [&] {
    std::memset(mock().gpu.host_view(address, count), value, count);
    return CUDA_SUCCESS;
  });
}

CUresult cuPointerGetAttribute(void* type, CUpointer_attribute, CUdeviceptr address) {
  const std::scoped_lock lock(mock().mutex);
  return mock().gpu.find_allocation(address) ? give(static_cast<CUmemorytype*>(type), CU_MEMORYTYPE_DEVICE)
                                             : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return give(stream, &mock().streams.emplace_back(CUstream_st{flags}));
}

CUresult cuStreamGetId(CUstream stream, unsigned long long* id) {
  return give(id, reinterpret_cast<std::uintptr_t>(stream));
}
CUresult cuStreamGetFlags(CUstream stream, unsigned* flags) { return give(flags, stream->flags); }
CUresult cuStreamGetPriority(CUstream, int* priority) { return give(priority, 0); }

CUresult cuStreamSynchronize(CUstream stream) {
  return announced("cuStreamSynchronize", cuStreamSynchronize_params{stream}, [] { return CUDA_SUCCESS; });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return announced("cuEventRecord", cuEventRecord_params{event, stream}, [] { return CUDA_SUCCESS; });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return announced("cuStreamWaitEvent", cuStreamWaitEvent_params{stream, event, flags},
                   [] { return CUDA_SUCCESS; });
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
