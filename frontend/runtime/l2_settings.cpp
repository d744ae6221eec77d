#include "frontend/runtime/l2_settings.hpp"

#include "frontend/runtime/context.hpp"
#include "sim/memory/line.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::runtime {

trace::L2Settings& l2_settings() {
  static trace::L2Settings settings;
  return settings;
}

std::size_t l2_limit(cudaLimit limit) {
  const config::L2& l2 = context().gpu.l2;
  const trace::L2Settings& set = l2_settings();
  if (limit == cudaLimitMaxL2FetchGranularity) return set.fetch_bytes < 0 ? l2.fill_size : set.fetch_bytes;
  return set.set_aside < 0 ? l2.initial_set_aside() : set.set_aside;
}

void set_l2_limit(cudaLimit limit, std::size_t bytes) {
  const config::L2& l2 = context().gpu.l2;
  if (limit == cudaLimitMaxL2FetchGranularity) {
    require(bytes <= memory::kLineBytes);
    l2_settings().fetch_bytes = static_cast<int>(bytes);
  } else {
    require(bytes <= l2.max_set_aside());
    l2_settings().set_aside = static_cast<std::int64_t>(round_up(bytes, l2.way_size()));
  }
}

trace::AccessPolicyWindow checked_window(const cudaAccessPolicyWindow& window) {
  // Programs turn a window off by its size alone.
  if (window.num_bytes == 0) return {};
  require(window.num_bytes <= kMaxWindowBytes && window.hitRatio >= 0 && window.hitRatio <= 1);
  require(static_cast<unsigned>(window.hitProp) <= cudaAccessPropertyPersisting &&
          static_cast<unsigned>(window.missProp) < cudaAccessPropertyPersisting);
  return {{to_address(window.base_ptr), window.num_bytes},
          window.hitRatio,
          static_cast<trace::AccessProperty>(window.hitProp),
          static_cast<trace::AccessProperty>(window.missProp)};
}

}  // namespace warpsim::runtime
