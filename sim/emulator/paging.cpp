#include "sim/emulator/paging.hpp"

#include "sim/support/bits.hpp"

namespace warpsim::emulator {

Pager::Pages::Pages(const Allocation& allocation, const FetchMemory& fetch)
    : allocation_(allocation), fetch_(fetch), is_present_(divide_up(allocation.size, kPageBytes)) {}

trace::AddressRange Pager::Pages::range_of(u64 page) const {
  return {allocation_.address + page * kPageBytes,
          std::min(kPageBytes, allocation_.size - page * kPageBytes)};
}

void Pager::Pages::fetch(u64 page) {
  const std::scoped_lock lock(mutex_);
  if (is_present_[page]) return;
  const trace::AddressRange range = range_of(page);
  fetch_(range.address, {allocation_.host + page * kPageBytes, range.bytes});
  is_present_[page] = true;
}

Pager::Pages* Pager::pages_of(const Allocation& allocation) {
  if (!allocation.was_placed || allocation.region != Region::Device) return nullptr;
  const std::scoped_lock lock(mutex_);
  return &by_address_.try_emplace(allocation.address, allocation, fetch_).first->second;
}

std::vector<trace::AddressRange> Pager::reached() const {
  std::vector<trace::AddressRange> runs;
  for (const auto& [address, pages] : by_address_) {
    for (u64 page = 0; page < pages.is_present_.size(); ++page) {
      if (!pages.is_present_[page]) continue;
      if (page == 0 || !pages.is_present_[page - 1]) runs.push_back({pages.range_of(page).address});
      runs.back().bytes += pages.range_of(page).bytes;
    }
  }
  return runs;
}

}  // namespace warpsim::emulator
