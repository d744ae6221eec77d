// What a program sets for L2: its limits, and access policy windows.
#pragma once

#include <cstddef>

#include "frontend/runtime/cuda.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::runtime {

inline constexpr int kMaxWindowBytes = 128 << 20;

/// Each launch takes these with it.
trace::L2Settings& l2_settings();

inline bool is_l2_limit(cudaLimit limit) {
  return limit == cudaLimitMaxL2FetchGranularity || limit == cudaLimitPersistingL2CacheSize;
}
std::size_t l2_limit(cudaLimit limit);
void set_l2_limit(cudaLimit limit, std::size_t bytes);

/// Checks a window as CUDA does.
trace::AccessPolicyWindow checked_window(const cudaAccessPolicyWindow& window);

}  // namespace warpsim::runtime
