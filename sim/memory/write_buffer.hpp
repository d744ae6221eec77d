#pragma once

#include <algorithm>
#include <vector>

#include "sim/memory/line.hpp"

namespace warpsim::memory {

/// Holds the latest writes of partial sectors, oldest first, so that later writes to their lines can join
/// them.
class WriteBuffer {
 public:
  bool empty() const { return writes_.empty(); }
  std::size_t size() const { return writes_.size(); }
  /// When the oldest must leave.
  Time deadline() const { return writes_.empty() ? kNever : writes_.front().at; }

  /// `write.at` is its deadline.
  void add(const Message& write) { writes_.push_back(write); }

  Message* find(std::uint64_t line, std::uint8_t kernel) {
    const auto found = std::ranges::find_if(
        writes_, [&](const Message& write) { return write.address == line && write.kernel == kernel; });
    return found == writes_.end() ? nullptr : &*found;
  }

  Message take(const Message& write) {
    const Message taken = write;
    writes_.erase(writes_.begin() + (&write - writes_.data()));
    return taken;
  }
  Message take_oldest() { return take(writes_.front()); }

 private:
  std::vector<Message> writes_;
};

}  // namespace warpsim::memory
