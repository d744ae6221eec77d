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
  std::string_view name;  // with its version
  // At the call's end:
  CUresult result = CUDA_SUCCESS;
  std::optional<std::uint32_t> loaded_module;  // the last that the call loaded

  /// Versions of a call, and calls that share a hook, start with the same arguments.
  template <class Arguments>
  const Arguments& as() const {
    return *static_cast<const Arguments*>(arguments);
  }
  /// In some versions of a call, the null stream is the thread's own.
  CUstream stream(CUstream given = nullptr) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA's constant
    return given == nullptr && (name.ends_with("_ptsz") || name.ends_with("_ptds")) ? CU_STREAM_PER_THREAD
                                                                                    : given;
  }
};

inline void share_gpu(const Event& event) { event.session.share_gpu(event.call); }

struct Hook {
  using Action = void (*)(const Event&);

  Action before = nullptr;
  Action after = nullptr;  // only if the call succeeded
  Action finally = nullptr;
};

/// By a call's name without its version: cuMemAlloc for cuMemAlloc_v2.
std::optional<Hook> find_hook(std::string_view call);

}  // namespace warpsim::injection
