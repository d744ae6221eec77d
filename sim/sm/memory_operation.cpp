// What a request asks of L2. Its cache hint overrides the launch's access policy window, which overrides the
// instruction's modifiers.
#include "sim/sm/memory_operation.hpp"

#include <algorithm>
#include <array>

namespace warpsim::sm {

void MemoryOperation::set_caching(const trace::StepDetail& detail, std::uint64_t fill_size) {
  const trace::Launch& launch = *warp->kernel().launch;
  policy = detail.policy;
  depends_on_address =
      policy.sets_eviction() || launch.window.range.bytes != 0 || !launch.host_memory.empty();
  const unsigned asked =
      std::max(instruction->memory.fetch_sectors * memory::kSectorBytes, policy.fetch_bytes());
  fetch_size = memory::fetch_size_of(asked != 0                   ? asked
                                     : launch.l2.fetch_bytes >= 0 ? launch.l2.fetch_bytes
                                                                  : fill_size);
}

void MemoryOperation::apply_address(std::uint64_t line, memory::Requester& requester) const {
  using enum memory::Priority;
  constexpr std::array kByEviction{Normal, First, Last, Reset};
  constexpr std::array kByProperty{Reset, First, Last};
  const trace::Launch& launch = *warp->kernel().launch;
  // A range need not start with a line, but no line lies partly in the host.
  const std::uint64_t start = line * memory::kLineBytes, last = start + memory::kLineBytes - 1;
  const std::uint32_t draw = memory::scramble(line);
  requester.is_in_host = launch.is_in_host(start) || launch.is_in_host(last);
  if (policy.sets_eviction()) {
    requester.priority = kByEviction[static_cast<unsigned>(policy.eviction_at(start, draw))];
  } else if (const trace::AccessPolicyWindow& window = launch.window; window.range.holds(start)) {
    const bool hits = draw < window.hit_ratio * 0x1p32;
    requester.priority = kByProperty[static_cast<unsigned>(hits ? window.hit : window.miss)];
  }
}

}  // namespace warpsim::sm
