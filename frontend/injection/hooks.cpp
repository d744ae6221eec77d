#include "frontend/injection/hooks.hpp"

#include <cupti.h>

#include <array>

#include "frontend/injection/driver.hpp"

namespace warpsim::injection {
namespace {

/// Versions of a call, and calls that share a hook, start with the same arguments.
template <class Arguments>
const Arguments& as(const Event& event) {
  return *static_cast<const Arguments*>(event.arguments);
}

std::uint64_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

CUstream stream_of(const Event& event, CUstream given) {
  return given == nullptr && event.is_per_thread ? CU_STREAM_PER_THREAD : given;
}

template <class Arguments>
trace::Launch shape_of(const Arguments& call) {
  return {.grid = {call.gridDimX, call.gridDimY, call.gridDimZ},
          .block = {call.blockDimX, call.blockDimY, call.blockDimZ},
          .dynamic_shared_bytes = call.sharedMemBytes};
}

void launch(const Event& event) {
  const auto& call = as<cuLaunchKernel_params>(event);
  event.session.before_launch(
      {call.f, shape_of(call), stream_of(event, call.hStream), call.kernelParams, call.extra}, event.call);
}

void launch_with_attributes(const Event& event) {
  const auto& call = as<cuLaunchKernelEx_params>(event);
  if (call.config == nullptr) return;
  const CUlaunchConfig& config = *call.config;
  event.session.before_launch({call.f,
                               shape_of(config),
                               stream_of(event, config.hStream),
                               call.kernelParams,
                               call.extra,
                               {config.attrs, config.numAttrs}},
                              event.call);
}

void launch_cooperative(const Event& event) {
  const auto& call = as<cuLaunchCooperativeKernel_params>(event);
  LaunchCall request{call.f, shape_of(call), stream_of(event, call.hStream), call.kernelParams};
  request.shape.cooperative = true;
  event.session.before_launch(request, event.call);
}

void end_launch(const Event& event) { event.session.after_launch(event.call, event.result); }

void refuse_old_launch(const Event& event) {
  event.session.stop("the program launched a kernel with a deprecated call, such as cuLaunchGrid");
}

void share_gpu(const Event& event) { event.session.share_gpu(event.call); }

void allocate(const Event& event) {
  const auto& call = as<cuMemAlloc_v2_params>(event);
  event.session.allocations.add({*call.dptr, call.bytesize});
}

void allocate_pitched(const Event& event) {
  const auto& call = as<cuMemAllocPitch_v2_params>(event);
  event.session.allocations.add({*call.dptr, *call.pPitch * call.Height});
}

void register_host(const Event& event) {
  const auto& call = as<cuMemHostRegister_v2_params>(event);
  event.session.allocations.add({address_of(call.p), call.bytesize});
}

void import_memory(const Event& event) {
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  if (driver().cuMemGetAddressRange(&start, &bytes, *as<cuIpcOpenMemHandle_v2_params>(event).pdptr) ==
      CUDA_SUCCESS)
    event.session.allocations.add({start, bytes});
}

// Before the call, since another thread may be given the address as soon as it is free.
void release(const Event& event) {
  share_gpu(event);
  event.session.allocations.remove({as<cuMemFree_v2_params>(event).dptr, 1});
}

void map(const Event& event) {
  const auto& call = as<cuMemMap_params>(event);
  event.session.allocations.add({call.ptr, call.size}, true);
}

void unmap(const Event& event) {
  const auto& call = as<cuMemUnmap_params>(event);
  share_gpu(event);
  event.session.allocations.remove({call.ptr, call.size});
}

void load_module(const Event& event) {
  if (event.loaded_module)
    event.session.modules.name(*event.loaded_module, *as<cuModuleLoad_params>(event).module);
}

void load_function(const Event& event) {
  CUmodule module = nullptr;
  if (event.loaded_module &&
      driver().cuFuncGetModule(&module, *as<cuKernelGetFunction_params>(event).pFunc) == CUDA_SUCCESS) {
    event.session.modules.name(*event.loaded_module, module);
  }
}

void set_cache_preference(const Event& event) {
  const auto& call = as<cuFuncSetCacheConfig_params>(event);
  event.session.cache_preferences.set(call.hfunc, call.config);
}

void instantiate_graph(const Event& event) {
  const auto& call = as<cuGraphInstantiateWithFlags_params>(event);
  event.session.graphs.set(*call.phGraphExec, call.hGraph);
}

void update_graph(const Event& event) {
  const auto& call = as<cuGraphExecUpdate_v2_params>(event);
  event.session.graphs.set(call.hGraphExec, call.hGraph);
}

void update_kernel_node(const Event& event) {
  const auto& call = as<cuGraphExecKernelNodeSetParams_v2_params>(event);
  const CUfunction function = call.nodeParams->func;
  // The call's first version has no `kern`, but always a function.
  event.session.graphs.set_kernel(call.hGraphExec, call.hNode, function,
                                  function == nullptr ? call.nodeParams->kern : nullptr);
}

void update_node(const Event& event) {
  const auto& call = as<cuGraphExecNodeSetParams_params>(event);
  if (call.nodeParams->type != CU_GRAPH_NODE_TYPE_KERNEL) return;
  const auto& kernel = call.nodeParams->kernel;
  event.session.graphs.set_kernel(call.hGraphExec, call.hNode, kernel.func, kernel.kern);
}

void destroy_graph(const Event& event) {
  event.session.graphs.remove(as<cuGraphExecDestroy_params>(event).hGraphExec);
}

void launch_graph(const Event& event) {
  const auto& call = as<cuGraphLaunch_params>(event);
  event.session.after_graph_launch(call.hGraph, stream_of(event, call.hStream));
}

void begin_recording(const Event& event) { ++event.session.graphs_being_recorded; }

void end_recording(const Event& event) {
  // With any other error the recording has failed, but it is over.
  if (event.result != CUDA_ERROR_ILLEGAL_STATE && event.result != CUDA_ERROR_STREAM_CAPTURE_UNMATCHED)
    --event.session.graphs_being_recorded;
}

void start_profiling(const Event& event) { event.session.is_profiling = true; }
void stop_profiling(const Event& event) { event.session.is_profiling = false; }

constexpr auto kHooks = std::to_array<std::pair<std::string_view, Hook>>({
    {"cuLaunchKernel", {.before = launch, .finally = end_launch}},
    {"cuLaunchKernelEx", {.before = launch_with_attributes, .finally = end_launch}},
    {"cuLaunchCooperativeKernel", {.before = launch_cooperative, .finally = end_launch}},
    {"cuLaunch", {.after = refuse_old_launch}},
    {"cuLaunchGrid", {.after = refuse_old_launch}},
    {"cuLaunchGridAsync", {.after = refuse_old_launch}},
    {"cuLaunchCooperativeKernelMultiDevice", {.after = refuse_old_launch}},

    {"cuMemAlloc", {.after = allocate}},
    {"cuMemAllocAsync", {.after = allocate}},
    {"cuMemAllocFromPoolAsync", {.after = allocate}},
    {"cuMemAllocManaged", {.after = allocate}},
    {"cuMemAllocHost", {.after = allocate}},
    {"cuMemHostAlloc", {.after = allocate}},
    {"cuMemAllocPitch", {.after = allocate_pitched}},
    {"cuMemHostRegister", {.after = register_host}},
    {"cuIpcOpenMemHandle", {.after = import_memory}},
    {"cuExternalMemoryGetMappedBuffer", {.after = import_memory}},
    {"cuMemMap", {.after = map}},
    {"cuMemUnmap", {.before = unmap}},
    {"cuMemFree", {.before = release}},
    {"cuMemFreeAsync", {.before = release}},
    {"cuMemFreeHost", {.before = release}},
    {"cuMemHostUnregister", {.before = release}},
    {"cuIpcCloseMemHandle", {.before = release}},

    {"cuModuleLoad", {.after = load_module}},
    {"cuModuleLoadData", {.after = load_module}},
    {"cuModuleLoadDataEx", {.after = load_module}},
    {"cuModuleLoadFatBinary", {.after = load_module}},
    {"cuLibraryGetModule", {.after = load_module}},
    {"cuKernelGetFunction", {.after = load_function}},
    {"cuFuncSetCacheConfig", {.after = set_cache_preference}},
    {"cuKernelSetCacheConfig", {.after = set_cache_preference}},

    {"cuGraphInstantiate", {.after = instantiate_graph}},
    {"cuGraphInstantiateWithFlags", {.after = instantiate_graph}},
    {"cuGraphInstantiateWithParams", {.after = instantiate_graph}},
    {"cuGraphExecUpdate", {.after = update_graph}},
    {"cuGraphExecKernelNodeSetParams", {.after = update_kernel_node}},
    {"cuGraphExecNodeSetParams", {.after = update_node}},
    {"cuGraphExecDestroy", {.before = destroy_graph}},
    {"cuGraphLaunch", {.before = share_gpu, .after = launch_graph}},
    {"cuStreamBeginCapture", {.before = share_gpu, .after = begin_recording}},
    {"cuStreamBeginCaptureToGraph", {.before = share_gpu, .after = begin_recording}},
    {"cuStreamEndCapture", {.finally = end_recording}},

    {"cuProfilerStart", {.before = start_profiling}},
    {"cuProfilerStop", {.before = stop_profiling}},
});

}  // namespace

std::optional<Hook> find_hook(std::string_view call) {
  for (const auto& [name, hook] : kHooks) {
    if (name == call) return hook;
  }
  for (const char* family : {"cuMemcpy", "cuMemset", "cuStreamWriteValue", "cuStreamBatchMemOp"}) {
    if (call.starts_with(family)) return Hook{.before = share_gpu};
  }
  return std::nullopt;
}

}  // namespace warpsim::injection
