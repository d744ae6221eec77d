#include "sim/memory/write_buffer.hpp"

#include <algorithm>

namespace warpsim::memory {

void WriteBuffer::add(Message write, bool may_combine, Time now) {
  const auto is_whole = [](const Message& one) { return whole_sectors(one.value) == one.sectors; };
  const auto has_same_line = [&](const Message& one) {
    return one.address == write.address && one.kernel == write.kernel;
  };
  const auto earlier = may_combine ? std::ranges::find_if(held_, has_same_line) : held_.end();
  if (earlier != held_.end()) {
    earlier->value |= write.value;
    earlier->sectors = touched_sectors(earlier->value);
    if (is_whole(*earlier)) release(earlier, now);
    return;
  }
  ++outstanding_;
  ++outstanding_by_kernel_[write.kernel];
  write.token = next_number_++;
  if (!may_combine || config_.combined_lines == 0 || is_whole(write)) return transmit(write, now);
  if (held_.size() == config_.combined_lines) release(held_.begin(), now);
  write.at = now + combining_time_;
  held_.push_back(write);
}

void WriteBuffer::release(std::vector<Message>::iterator write, Time now) {
  transmit(*write, now);
  held_.erase(write);
}

void WriteBuffer::transmit(const Message& write, Time now) {
  outstanding_sectors_ += sector_count(write.sectors);
  port_.send(write, now);
}

}  // namespace warpsim::memory
