// The program's CUDA driver. It is found at run time, so that this library builds without one.
#pragma once

#include <cuda.h>

#include <functional>
#include <string_view>

namespace warpsim::injection {

// Two steps, so that a name has become its current version, such as cuMemcpyDtoH_v2, before it is quoted.
#define WARPSIM_QUOTE(name) #name
// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name.
#define WARPSIM_DRIVER_CALL(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find(WARPSIM_QUOTE(name)))
// NOLINTEND(bugprone-macro-parentheses)

struct Driver {
  /// Throws InputError if the driver is too old to have it.
  static void* find(const char* name);

  WARPSIM_DRIVER_CALL(cuCtxGetCacheConfig);
  WARPSIM_DRIVER_CALL(cuCtxGetCurrent);
  WARPSIM_DRIVER_CALL(cuCtxGetDevice);
  WARPSIM_DRIVER_CALL(cuCtxGetId);
  WARPSIM_DRIVER_CALL(cuCtxSetCurrent);
  WARPSIM_DRIVER_CALL(cuCtxSynchronize);
  WARPSIM_DRIVER_CALL(cuDeviceGetAttribute);
  WARPSIM_DRIVER_CALL(cuDeviceGetName);
  WARPSIM_DRIVER_CALL(cuFuncGetAttribute);
  WARPSIM_DRIVER_CALL(cuFuncGetModule);
  WARPSIM_DRIVER_CALL(cuFuncGetName);
  WARPSIM_DRIVER_CALL(cuFuncLoad);
  WARPSIM_DRIVER_CALL(cuGetErrorString);
  WARPSIM_DRIVER_CALL(cuGraphChildGraphNodeGetGraph);
  WARPSIM_DRIVER_CALL(cuGraphClone);
  WARPSIM_DRIVER_CALL(cuGraphCreate);
  WARPSIM_DRIVER_CALL(cuGraphDestroy);
  WARPSIM_DRIVER_CALL(cuGraphGetNodes);
  WARPSIM_DRIVER_CALL(cuGraphInstantiate);
  WARPSIM_DRIVER_CALL(cuGraphKernelNodeGetAttribute);
  WARPSIM_DRIVER_CALL(cuGraphKernelNodeGetParams);
  WARPSIM_DRIVER_CALL(cuGraphKernelNodeSetParams);
  WARPSIM_DRIVER_CALL(cuGraphLaunch);
  WARPSIM_DRIVER_CALL(cuGraphMemcpyNodeGetParams);
  WARPSIM_DRIVER_CALL(cuGraphMemsetNodeGetParams);
  WARPSIM_DRIVER_CALL(cuGraphNodeFindInClone);
  WARPSIM_DRIVER_CALL(cuGraphNodeGetDependencies);
  WARPSIM_DRIVER_CALL(cuGraphNodeGetType);
  WARPSIM_DRIVER_CALL(cuKernelGetFunction);
  WARPSIM_DRIVER_CALL(cuKernelGetName);
  WARPSIM_DRIVER_CALL(cuLaunchKernelEx);
  WARPSIM_DRIVER_CALL(cuMemGetAddressRange);
  WARPSIM_DRIVER_CALL(cuMemcpy3DAsync);
  WARPSIM_DRIVER_CALL(cuMemcpyDtoH);
  WARPSIM_DRIVER_CALL(cuMemsetD2D16Async);
  WARPSIM_DRIVER_CALL(cuMemsetD2D32Async);
  WARPSIM_DRIVER_CALL(cuMemsetD2D8Async);
  WARPSIM_DRIVER_CALL(cuModuleGetGlobal);
  WARPSIM_DRIVER_CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor);
  WARPSIM_DRIVER_CALL(cuPointerGetAttribute);
  WARPSIM_DRIVER_CALL(cuStreamGetFlags);
  WARPSIM_DRIVER_CALL(cuStreamGetId);
  WARPSIM_DRIVER_CALL(cuStreamGetPriority);
  WARPSIM_DRIVER_CALL(cuStreamIsCapturing);
};

const Driver& driver();

/// Throws InputError, which starts with `what`, unless the call succeeded.
void check(CUresult result, std::string_view what);

/// The name of a CUfunction, or of a CUkernel, which launches take in its place.
const char* symbol_of(CUfunction handle);

/// True while this thread's calls of the driver are ours, or nested in one that is being handled.
extern thread_local bool ignores_calls;

CUcontext current_context();
/// Makes the calling thread one of ours.
void work_in(CUcontext context);

/// Runs `task` on a new thread, in the caller's context and outside CUPTI's callback. False if it is still
/// running after kPatienceSeconds; it is then left to itself.
bool run_apart(std::function<void()> task);

inline constexpr int kPatienceSeconds = 30;

}  // namespace warpsim::injection
