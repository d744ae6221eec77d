#pragma once

#include <cstdint>

#include "sim/engine/containers.hpp"

namespace warpsim::sm {

/// The ring in which loads that have missed the L1 wait for their lines. They may leave in any order, but a
/// place comes free only when all older ones have, so one slow miss can stop the load/store unit.
class LatencyQueue {
 public:
  explicit LatencyQueue(std::uint32_t places) : places_(places) {}

  bool has_room() const { return states_.size() < places_; }

  /// Returns the load's place.
  std::uint32_t enter() {
    states_.push(State::Waiting);
    return oldest_ + states_.size() - 1;
  }

  void leave(std::uint32_t place) {
    states_[place - oldest_] = State::Left;
    for (; !states_.empty() && states_.front() == State::Left; ++oldest_) states_.pop();
  }

 private:
  enum class State : std::uint8_t { Waiting, Left };

  std::uint32_t places_, oldest_ = 0;
  engine::Fifo<State> states_;
};

}  // namespace warpsim::sm
