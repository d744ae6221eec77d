// What is done around each of the driver's calls that matter to a capture.
#pragma once

#include <optional>
#include <string_view>

#include "frontend/injection/session.hpp"

namespace warpsim::injection {

struct Event {
  Session& session;
  Call& call;
  const void* arguments;  // CUPTI's struct for this call
  bool is_per_thread;     // whether the null stream is the thread's own
  // At the call's end:
  CUresult result = CUDA_SUCCESS;
  std::optional<std::uint32_t> loaded_module;  // the last that the call loaded
};

struct Hook {
  using Action = void (*)(const Event&);

  Action before = nullptr;
  Action after = nullptr;  // only if the call succeeded
  Action finally = nullptr;
};

/// By a call's name without its version: cuMemAlloc for cuMemAlloc_v2.
std::optional<Hook> find_hook(std::string_view call);

}  // namespace warpsim::injection
