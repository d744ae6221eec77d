#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>

namespace warpsim::memory {

/// Counts the signals at each location, and holds those who wait for a count.
template <class Waiter>
class SyncLocations {
 public:
  /// True if the location has had `count` signals already; otherwise keeps the waiter.
  bool reached(std::uint64_t address, std::uint32_t count, const Waiter& waiter) {
    Location& location = locations_[address];
    if (location.signals >= count) return true;
    location.waiters.emplace(count, waiter);
    return false;
  }

  /// `wake` may signal in its turn.
  template <class Wake>
  void signal(std::uint64_t address, Wake wake) {
    Location& location = locations_[address];
    ++location.signals;
    while (!location.waiters.empty() && location.waiters.begin()->first <= location.signals) {
      wake(location.waiters.extract(location.waiters.begin()).mapped());
    }
  }

  void clear() {
    if (!locations_.empty()) locations_.clear();
  }

 private:
  struct Location {
    std::uint32_t signals = 0;
    std::multimap<std::uint32_t, Waiter> waiters;
  };

  std::unordered_map<std::uint64_t, Location> locations_;
};

}  // namespace warpsim::memory
