#include "sim/engine/inbox.hpp"

#include <algorithm>
#include <utility>

namespace warpsim::engine {

void Inbox::open(Time end) {
  if (earliest_waiting_ >= end) return;
  due_.erase(due_.begin(), due_.begin() + static_cast<std::ptrdiff_t>(std::exchange(taken_, 0)));

  // One integer holds the whole order: time, sender, position.
  constexpr unsigned kPositionBits = 27, kSenderBits = 13;
  const Time first = earliest_waiting_;
  keys_.resize(waiting_.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < waiting_.size(); ++i) {
    keys_[count] = ((waiting_[i].at - first) << kSenderBits | senders_[i]) << kPositionBits | i;
    count += waiting_[i].at < end ? 1 : 0;
  }
  keys_.resize(count);
  std::ranges::sort(keys_);
  for (const std::uint64_t key : keys_) due_.push_back(waiting_[key & ((1U << kPositionBits) - 1)]);

  std::size_t kept = 0;
  earliest_waiting_ = kNever;
  for (std::size_t i = 0; count < waiting_.size() && i < waiting_.size(); ++i) {
    const bool stays = waiting_[i].at >= end;
    earliest_waiting_ = std::min(earliest_waiting_, stays ? waiting_[i].at : kNever);
    waiting_[kept] = waiting_[i];
    senders_[kept] = senders_[i];
    kept += stays ? 1 : 0;
  }
  waiting_.resize(kept);
  senders_.resize(kept);
}

}  // namespace warpsim::engine
