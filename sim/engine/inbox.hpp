#pragma once

#include <span>
#include <vector>

#include "sim/engine/message.hpp"

namespace warpsim::engine {

/// A unit's messages of the present window, by arrival time, then sender, then the order of sending. So
/// neither the length of a window nor the number of threads can change their order.
class Inbox {
 public:
  /// kNever if all have been taken.
  Time next_arrival() const { return next_->at; }
  /// Valid until the unit returns to the engine.
  const Message& take() { return *next_++; }
  std::span<const Message> untaken() const { return {next_, end_}; }

 private:
  friend class Engine;

  const Message* next_ = nullptr;
  const Message* end_ = nullptr;  // one that arrives at kNever
  std::vector<Message> left_over_;
};

}  // namespace warpsim::engine
