#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sim/memory/l1_cache.hpp"
#include "sim/sm/warp_table.hpp"

namespace warpsim::sm {

/// Tells the CacheAwarePolicy of each scheduler what happens to its warps in the L1.
class L1Monitor : public memory::L1Observer {
 public:
  /// Null if the policy is of another kind.
  static std::unique_ptr<L1Monitor> make(WarpTable& table, const engine::Clock& clock) {
    if (table.sub_cores().front().scheduler.cache_aware_policy() == nullptr) return nullptr;
    return std::make_unique<L1Monitor>(table, clock);
  }

  L1Monitor(WarpTable& table, const engine::Clock& clock) : table_(table), clock_(clock) {}

 private:
  /// The warp that brought a line in. Its place tells it from a later warp only with its start order.
  struct Owner {
    WarpPlace place;
    std::uint64_t start_order = 0;
  };

  void on_read(const memory::CacheAccess& read, bool missed) override {
    tell(missed ? L1Event::Miss : L1Event::Hit, table_.warps()[read.warp].place, read.line, read);
  }

  void on_allocate(const memory::CacheAccess& access, std::uint32_t position,
                   std::optional<std::uint64_t> evicted) override {
    if (position >= owners_.size()) owners_.resize(position + 1);
    Owner& owner = owners_[position];
    if (evicted && is_resident(owner)) tell(L1Event::Eviction, owner.place, *evicted, access);
    const WarpPlace& place = table_.warps()[access.warp].place;
    owner = {place, scheduler(place).start_order(place.slot)};
  }

  const WarpScheduler& scheduler(const WarpPlace& place) const {
    return table_.sub_cores()[place.sub_core].scheduler;
  }

  bool is_resident(const Owner& owner) const {
    const WarpScheduler& its = scheduler(owner.place);
    return (its.occupied() & bit(owner.place.slot)) != 0 &&
           its.start_order(owner.place.slot) == owner.start_order;
  }

  void tell(L1Event::Kind kind, const WarpPlace& place, std::uint64_t line,
            const memory::CacheAccess& cause) {
    scheduler(place).cache_aware_policy()->observe({kind, place.slot, line, cause.pc,
                                                    clock_.cycle_at(cause.now),
                                                    table_.warps()[place.number].counters()});
  }

  WarpTable& table_;
  const engine::Clock& clock_;
  std::vector<Owner> owners_;  // by position in the L1
};

}  // namespace warpsim::sm
