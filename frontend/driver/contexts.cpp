#include "frontend/driver/contexts.hpp"

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/rejections.hpp"

struct CUctx_st {
  unsigned references = 0;  // it is destroyed when it has none
  unsigned flags = 0;
};

namespace warpsim::driver {
namespace {

bool is_initialised = false;
bool runtime_holds_primary = false;

/// The primary context comes first.
std::deque<CUctx_st>& contexts() {
  static auto& all = *new std::deque<CUctx_st>(1);  // outlives the program's own destructors
  return all;
}

CUctx_st& primary() { return contexts().front(); }

std::vector<CUcontext>& context_stack() {
  thread_local auto& stack = *new std::vector<CUcontext>;
  return stack;
}

/// The runtime starts the driver, and makes the primary context current in a thread that has none.
void follow_runtime() {
  is_initialised |= runtime::has_started_driver();
  if (!std::exchange(runtime::has_used_device(), false) || !context_stack().empty()) return;
  if (!std::exchange(runtime_holds_primary, true)) ++primary().references;
  context_stack().push_back(&primary());
}

std::size_t number_of(CUcontext context) {
  const auto found = std::ranges::find(contexts(), context, [](CUctx_st& each) { return &each; });
  require(found != contexts().end(), cudaErrorDeviceUninitialized);
  return found - contexts().begin();
}

/// Null names the current one.
CUctx_st& live(CUcontext handle) {
  CUctx_st& context = contexts()[number_of(handle != nullptr ? handle : current_context())];
  require(context.references != 0, cudaErrorContextIsDestroyed);
  return context;
}

/// Memory does not know its context, so it is freed with the last one.
void reset_if_alone(const CUctx_st& context) {
  const auto is_other = [&](const CUctx_st& other) { return &other != &context && other.references != 0; };
  if (runtime::has_context() && std::ranges::none_of(contexts(), is_other)) check(cudaDeviceReset());
}

}  // namespace

CUcontext current_context() { return context_stack().empty() ? nullptr : context_stack().back(); }

CUresult driver_call(Needs needs, const std::function<void()>& body) {
  const cudaError_t last_error = runtime::last_error();
  const cudaError_t result = runtime::api_without_driver([&] {
    follow_runtime();
    require(needs == Needs::Nothing || is_initialised, cudaErrorInitializationError);
    if (needs == Needs::Context) live(nullptr);
    body();
  });
  // The result is the only place where the driver reports a launch that it refuses.
  if (result != cudaSuccess) runtime::api_without_driver(runtime::acknowledge_rejected_launch);
  runtime::last_error() = last_error;
  runtime::has_used_device() = false;
  return static_cast<CUresult>(result);
}

}  // namespace warpsim::driver

using namespace warpsim::driver;

CUresult cuInit(unsigned flags) {
  return driver_call(Needs::Nothing, [&] {
    require(flags == 0);
    is_initialised = true;
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return driver_call(Needs::Init, [&] {
    require_device(device);
    deref(context) = &primary();
    ++primary().references;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return driver_call(Needs::Init, [&] {
    require_device(device);
    require(primary().references != 0, cudaErrorDeviceUninitialized);
    if (--primary().references == 0) reset_if_alone(primary());
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return driver_call(Needs::Init, [&] {
    require_device(device);
    reset_if_alone(primary());
  });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return driver_call(Needs::Init, [&] {
    require_device(device);
    require((flags & ~CU_CTX_FLAGS_MASK) == 0);
    primary().flags = flags;
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return driver_call(Needs::Init, [&] {
    require_device(device);
    deref(flags) = primary().flags;
    deref(is_active) = primary().references != 0 ? 1 : 0;
  });
}

CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters, unsigned flags, CUdevice device) {
  return driver_call(Needs::Init, [&] {
    require_device(device);
    require(context != nullptr && (flags & ~CU_CTX_FLAGS_MASK) == 0);
    require(parameters == nullptr || parameters->numExecAffinityParams == 0,
            cudaErrorUnsupportedExecAffinity);
    *context = &contexts().emplace_back(CUctx_st{1, flags});
    context_stack().push_back(*context);
  });
}

CUresult cuCtxDestroy(CUcontext handle) {
  return driver_call(Needs::Init, [&] {
    CUctx_st& context = live(&deref(handle));
    require(&context != &primary(), cudaErrorDeviceUninitialized);
    reset_if_alone(context);
    context.references = 0;
    if (current_context() == handle) context_stack().pop_back();
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return driver_call(Needs::Init, [&] { context_stack().push_back(&live(&deref(context))); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return driver_call(Needs::Init, [&] {
    require(!context_stack().empty(), cudaErrorDeviceUninitialized);
    set_if_wanted(context, current_context());
    context_stack().pop_back();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return driver_call(Needs::Init, [&] {
    if (context != nullptr) number_of(context);
    if (!context_stack().empty()) context_stack().pop_back();
    if (context != nullptr) context_stack().push_back(context);
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return driver_call(Needs::Init, [&] { deref(context) = current_context(); });
}

CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context) {
  return driver_call(Needs::Init, [&] {
    live(context);
    deref(device) = 0;
  });
}

CUresult cuCtxGetDevice(CUdevice* device) { return cuCtxGetDevice_v2(device, nullptr); }

CUresult cuCtxSynchronize_v2(CUcontext context) {
  return driver_call(Needs::Init, [&] {
    live(context);
    check(cudaDeviceSynchronize());
  });
}

CUresult cuCtxSynchronize() { return cuCtxSynchronize_v2(nullptr); }

CUresult cuCtxGetFlags(unsigned* flags) {
  return driver_call([&] { deref(flags) = live(nullptr).flags; });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return driver_call([&] {
    require((flags & ~CU_CTX_FLAGS_MASK) == 0);
    live(nullptr).flags = flags;
  });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return driver_call(Needs::Init, [&] { deref(id) = number_of(&live(context)) + 1; });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return driver_call(Needs::Init, [&] {
    live(context);
    deref(version) = 3020;  // the last in which the meaning of a context changed
  });
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* green) {
  return driver_call([&] {
    int device = 0;
    check(cudaStreamGetDevice(stream, &device));
    set_if_wanted(context, current_context());
    set_if_wanted(green, nullptr);
  });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return cuStreamGetCtx_v2(stream, context, nullptr);
}
