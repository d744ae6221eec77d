#include "frontend/injection/hooks.hpp"

#include <cupti.h>

#include <array>
#include <cstring>

#include "frontend/injection/driver.hpp"
#include "frontend/injection/graph_launch.hpp"
#include "frontend/injection/timeline_hooks.hpp"

namespace warpsim::injection {
namespace {

std::uint64_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

void launch(const Event& event) {
  const auto& call = event.as<cuLaunchKernel_params>();
  event.session.before_launch(
      {call.f, shape_of(call), event.stream(call.hStream), call.kernelParams, call.extra}, event.call);
}

void launch_with_attributes(const Event& event) {
  const auto& call = event.as<cuLaunchKernelEx_params>();
  if (call.config == nullptr) return;
  const CUlaunchConfig& config = *call.config;
  event.session.before_launch({call.f,
                               shape_of(config),
                               event.stream(config.hStream),
                               call.kernelParams,
                               call.extra,
                               {config.attrs, config.numAttrs}},
                              event.call);
}

void launch_cooperative(const Event& event) {
  const auto& call = event.as<cuLaunchCooperativeKernel_params>();
  LaunchCall request{call.f, shape_of(call), event.stream(call.hStream), call.kernelParams};
  request.shape.cooperative = true;
  event.session.before_launch(request, event.call);
}

void end_launch(const Event& event) { event.session.after_launch(event.call, event.result); }

void refuse_old_launch(const Event& event) {
  event.session.stop("the program launched a kernel with a deprecated call, such as cuLaunchGrid");
}

void allocate(const Event& event) {
  const auto& call = event.as<cuMemAlloc_v2_params>();
  event.session.allocations.add({*call.dptr, call.bytesize});
}

void allocate_pitched(const Event& event) {
  const auto& call = event.as<cuMemAllocPitch_v2_params>();
  event.session.allocations.add({*call.dptr, *call.pPitch * call.Height});
}

void register_host(const Event& event) {
  const auto& call = event.as<cuMemHostRegister_v2_params>();
  event.session.allocations.add({address_of(call.p), call.bytesize});
}

void import_memory(const Event& event) {
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  if (driver().cuMemGetAddressRange(&start, &bytes, *event.as<cuIpcOpenMemHandle_v2_params>().pdptr) ==
      CUDA_SUCCESS)
    event.session.allocations.add({start, bytes});
}

// Before the call, since another thread may be given the address as soon as it is free.
void release(const Event& event) {
  share_gpu(event);
  event.session.allocations.remove({event.as<cuMemFree_v2_params>().dptr, 1});
}

void map(const Event& event) {
  const auto& call = event.as<cuMemMap_params>();
  event.session.allocations.add({call.ptr, call.size}, true);
}

void unmap(const Event& event) {
  const auto& call = event.as<cuMemUnmap_params>();
  share_gpu(event);
  event.session.allocations.remove({call.ptr, call.size});
}

void load_module(const Event& event) {
  if (event.loaded_module)
    event.session.modules.name(*event.loaded_module, *event.as<cuModuleLoad_params>().module);
}

void load_function(const Event& event) {
  CUmodule module = nullptr;
  if (event.loaded_module &&
      driver().cuFuncGetModule(&module, *event.as<cuKernelGetFunction_params>().pFunc) == CUDA_SUCCESS) {
    event.session.modules.name(*event.loaded_module, module);
  }
}

void set_cache_preference(const Event& event) {
  const auto& call = event.as<cuFuncSetCacheConfig_params>();
  event.session.cache_preferences.set(call.hfunc, call.config);
}

void instantiate_graph(const Event& event) {
  const auto& call = event.as<cuGraphInstantiateWithFlags_params>();
  event.session.graphs.set(*call.phGraphExec, call.hGraph);
}

void update_graph(const Event& event) {
  const auto& call = event.as<cuGraphExecUpdate_v2_params>();
  event.session.graphs.set(call.hGraphExec, call.hGraph);
}

void update_kernel_node(const Event& event) {
  const auto& call = event.as<cuGraphExecKernelNodeSetParams_v2_params>();
  // The call's first version has a shorter structure, and always a function.
  CUDA_KERNEL_NODE_PARAMS launch{};
  std::memcpy(&launch, call.nodeParams,
              call.nodeParams->func != nullptr ? sizeof(CUDA_KERNEL_NODE_PARAMS_v1) : sizeof launch);
  if (const auto graph = event.session.graphs.find(call.hGraphExec)) graph->set_kernel(call.hNode, launch);
}

void update_other_node(const Event& event) {
  if (const auto graph = event.session.graphs.find(event.as<cuGraphExecDestroy_params>().hGraphExec))
    graph->obstacle = fmt::format("that {} had changed", event.name);
}

void destroy_graph(const Event& event) {
  event.session.graphs.remove(event.as<cuGraphExecDestroy_params>().hGraphExec);
}

void take_over_graph(const Event& event) {
  auto& call = const_cast<cuGraphLaunch_params&>(event.as<cuGraphLaunch_params>());
  launch_graph(event.session, event.call, call.hGraph, event.stream(call.hStream));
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
    {"cuGraphNodeSetEnabled", {.after = update_other_node}},
    {"cuGraphExecDestroy", {.before = destroy_graph}},
    {"cuGraphLaunch", {.before = take_over_graph}},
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
  if (call.starts_with("cuGraphExec") && call.find("NodeSet") != std::string_view::npos)
    return Hook{.after = update_other_node};
  return find_timeline_hook(call);
}

}  // namespace warpsim::injection
