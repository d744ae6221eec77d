#pragma once

#include <cstdint>
#include <vector>

#include "sim/engine/message.hpp"

namespace warpsim::engine {

/// A unit's event queue. Messages come out by arrival time, then sender, then the order of sending, so
/// neither the length of a window nor the number of threads can change the order.
class Inbox {
 public:
  static constexpr Time kLongestWindow = Time{1} << 24;

  void put(const Message& message, UnitId sender) {
    waiting_.push_back(message);
    senders_.push_back(sender);
    earliest_waiting_ = std::min(earliest_waiting_, message.at);
  }

  /// Puts in order the messages that arrive before `end`, which is at most kLongestWindow after the first.
  void open(Time end);

  /// kNever if every opened message has been taken.
  Time next_arrival() const { return taken_ < due_.size() ? due_[taken_].at : kNever; }
  /// Valid until the next `open`.
  const Message& take() { return due_[taken_++]; }
  Time earliest() const { return std::min(next_arrival(), earliest_waiting_); }

 private:
  std::vector<Message> waiting_;
  std::vector<UnitId> senders_;
  Time earliest_waiting_ = kNever;
  std::vector<Message> due_;
  std::size_t taken_ = 0;
  std::vector<std::uint64_t> keys_;
};

}  // namespace warpsim::engine
