#include "sim/memory/partition_link.hpp"

namespace warpsim::memory {

Time PartitionLink::run_until(Time end) {
  while (inbox().next_arrival() < end) {
    Message message = inbox().take();
    if (message.kind == MessageKind::Collect) continue;
    const bool is_reply = message.kind == MessageKind::Reply || message.kind == MessageKind::Acknowledge;
    const unsigned flits = message.kind == MessageKind::Write ? request_flits(message)
                           : message.kind == MessageKind::Reply || is_atomic(message)
                               ? sector_count(message.sectors)
                               : 0;
    // Requests without data have wires of their own, but a signal must follow the writes before it.
    if (flits != 0 || is_sync(message)) message.at = port_.reserve(message.at, flits * flit_time_);
    message.at += topology_.after_partition_link();
    const CachePlace place = decoder_.cache_place(line_of(message));
    send(is_reply ? message.reply_to : topology_.slice(place.home, place.slice), message);
  }
  return kNever;
}

}  // namespace warpsim::memory
