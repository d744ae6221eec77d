#include "frontend/runtime/python_bookkeeping.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

#include "frontend/runtime/contains_any.hpp"
#include "frontend/runtime/python_stack.hpp"

namespace warpsim::runtime {
namespace {

// The interpreter's locks work out their deadlines, and PyTorch keeps statistics.
bool is_bookkeeping_code(void* address) {
  thread_local auto& known = *new std::unordered_map<void*, bool>;  // a clock may be read as a thread ends
  const auto [entry, is_new] = known.try_emplace(address);
  if (Dl_info place{}; is_new && dladdr(address, &place) != 0) {
    entry->second =
        contains_any(place.dli_fname, {"/libtorch_", "/libc10"}) ||
        (place.dli_sname != nullptr &&
         contains_any(place.dli_sname, {"PyThread_acquire_lock", "PyEval_RestoreThread",
                                        "PyEval_AcquireThread", "PyGILState_Ensure", "PyMutex_Lock"}));
  }
  return entry->second;
}

}  // namespace

bool is_python_bookkeeping(const void* reader) {
  if (!is_python()) return false;
  std::array<void*, 12> frames{};
  const std::span all(frames.data(), backtrace(frames.data(), frames.size()));
  // Any further up may have called Python code, which has reasons of its own.
  constexpr std::ptrdiff_t kNearest = 4;
  const auto first = std::ranges::find(all, reader);
  if (std::any_of(first, first + std::min(kNearest, all.end() - first), is_bookkeeping_code)) return true;
  // tqdm's watchdog wakes every ten seconds, even once the last progress bar is gone.
  return python_stack().find("/tqdm/_monitor.py\"") != std::string::npos;
}

}  // namespace warpsim::runtime
