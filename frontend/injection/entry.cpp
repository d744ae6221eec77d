// The driver loads this library when CUDA_INJECTION64_PATH names it, and calls InitializeInjection in cuInit.
#include <cupti_callbacks.h>
#include <dlfcn.h>

#include <cstdio>

#include "frontend/injection/driver.hpp"
#include "frontend/injection/hooks.hpp"

namespace warpsim::injection {
namespace {

struct OpenCall {
  Hook hook;
  std::string_view name;
  Call call;
  std::optional<std::uint32_t> loaded_module;
};

// Plain pointers, because the program's own destructors still call the driver after ours would have run.
Session* session = nullptr;
thread_local OpenCall* open_call = nullptr;

/// No exception may reach the driver.
template <class Action>
void guarded(Action action) noexcept {
  try {
    action();
  } catch (const std::exception& error) {
    try {
      if (session == nullptr) throw;
      session->stop(error.what());
    } catch (const std::exception&) {
      std::fprintf(stderr, "warpsim: cannot capture: %s\n", error.what());
    }
  }
}

void run(Hook::Action action, const CUpti_CallbackData& data) {
  if (action == nullptr) return;
  Event event{*session, open_call->call, data.functionParams, data.functionName};
  if (data.callbackSite == CUPTI_API_EXIT) {
    event.result = *static_cast<const CUresult*>(data.functionReturnValue);
    event.loaded_module = open_call->loaded_module;
  }
  ignores_calls = true;
  guarded([&] { action(event); });
  ignores_calls = false;
}

void on_call(const CUpti_CallbackData& data) {
  if (ignores_calls || data.functionName == nullptr) return;
  if (data.callbackSite == CUPTI_API_ENTER && open_call == nullptr) {
    const std::string_view name = data.functionName;
    const std::optional<Hook> hook = find_hook(name.substr(0, name.find('_')));
    if (!hook) return;
    open_call = new OpenCall{*hook, data.functionName};
    run(hook->before, data);
  } else if (data.callbackSite == CUPTI_API_EXIT && open_call != nullptr &&
             open_call->name == data.functionName) {
    if (*static_cast<const CUresult*>(data.functionReturnValue) == CUDA_SUCCESS)
      run(open_call->hook.after, data);
    run(open_call->hook.finally, data);
    delete std::exchange(open_call, nullptr);
  }
}

void on_module(bool is_loaded, const CUpti_ResourceData& data) {
  const auto* module = static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
  if (module == nullptr) return;
  if (!is_loaded) return session->modules.remove(module->moduleId);
  if (module->pCubin == nullptr) return;
  session->modules.add(module->moduleId, data.context, {module->pCubin, module->cubinSize});
  if (open_call != nullptr) open_call->loaded_module = module->moduleId;
}

void CUPTIAPI on_callback(void*, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  guarded([&] {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API) on_call(*static_cast<const CUpti_CallbackData*>(data));
    // Other events, such as the end of cuInit, may come without data.
    const bool is_loaded = id == CUPTI_CBID_RESOURCE_MODULE_LOADED;
    if (domain == CUPTI_CB_DOMAIN_RESOURCE && (is_loaded || id == CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING))
      on_module(is_loaded, *static_cast<const CUpti_ResourceData*>(data));
  });
}

/// A process can hold only one CUPTI, and PyTorch brings its own.
void* open_cupti(const std::string& ours) {
  for (const char* name : {"libcupti.so.13", "libcupti.so.12"}) {
    if (void* library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD)) return library;
  }
  void* library = dlopen(ours.c_str(), RTLD_LAZY);
  if (library == nullptr) throw InputError("CUPTI cannot be loaded: {}", dlerror());
  return library;
}

void start() {
  const capture::Settings settings = capture::Settings::from_environment();
  session = new Session(settings);
  driver();
  void* const cupti = open_cupti(settings.cupti);
  const auto subscribe = reinterpret_cast<decltype(&cuptiSubscribe)>(dlsym(cupti, "cuptiSubscribe"));
  const auto enable = reinterpret_cast<decltype(&cuptiEnableDomain)>(dlsym(cupti, "cuptiEnableDomain"));
  CUpti_SubscriberHandle subscriber = nullptr;
  CUptiResult result = subscribe(&subscriber, on_callback, nullptr);
  for (const CUpti_CallbackDomain domain : {CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CB_DOMAIN_DRIVER_API}) {
    if (result == CUPTI_SUCCESS) result = enable(1, subscriber, domain);
  }
  if (result != CUPTI_SUCCESS) {
    throw InputError(
        "CUPTI gave error {}: another profiler may be running, or the driver may be too old for it",
        static_cast<int>(result));
  }
}

}  // namespace
}  // namespace warpsim::injection

extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  static std::once_flag once;
  std::call_once(once, [] { warpsim::injection::guarded(warpsim::injection::start); });
  return 1;
}
