#include "frontend/injection/driver.hpp"

#include <dlfcn.h>

#include <future>
#include <thread>

#include "sim/support/error.hpp"

namespace warpsim::injection {

thread_local bool ignores_calls = false;

void* Driver::find(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  void* const function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr)
    throw InputError("the CUDA driver lacks {}, which came with 12.4 or earlier", name);
  return function;
}

const Driver& driver() {
  static const Driver calls;
  return calls;
}

void check(CUresult result, std::string_view what) {
  if (result == CUDA_SUCCESS) return;
  const char* cause = nullptr;
  driver().cuGetErrorString(result, &cause);
  throw InputError("{}: {}", what, cause != nullptr ? cause : "unknown error");
}

const char* symbol_of(CUfunction handle) {
  const char* symbol = nullptr;
  const bool is_known = driver().cuFuncGetName(&symbol, handle) == CUDA_SUCCESS ||
                        driver().cuKernelGetName(&symbol, reinterpret_cast<CUkernel>(handle)) == CUDA_SUCCESS;
  return is_known && symbol != nullptr ? symbol : "a kernel without a name";
}

CUcontext current_context() {
  CUcontext context = nullptr;
  check(driver().cuCtxGetCurrent(&context), "its context is unknown");
  return context;
}

void work_in(CUcontext context) {
  ignores_calls = true;
  check(driver().cuCtxSetCurrent(context), "its context cannot be used");
}

bool run_apart(std::function<void()> task) {
  std::packaged_task<void()> work([context = current_context(), task = std::move(task)] {
    work_in(context);
    task();
  });
  std::future<void> done = work.get_future();
  std::thread(std::move(work)).detach();
  if (done.wait_for(std::chrono::seconds(kPatienceSeconds)) != std::future_status::ready) return false;
  done.get();
  return true;
}

}  // namespace warpsim::injection
