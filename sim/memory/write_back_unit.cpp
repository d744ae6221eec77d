#include "sim/memory/write_back_unit.hpp"

namespace warpsim::memory {

void WriteBackUnit::mark_dirty(CacheLine& line, const Message& write, Time now) {
  const bool was_dirty = line.is_dirty();
  line.written_words |= write.value;
  line.valid |= whole_sectors(line.written_words);
  if (was_dirty) return;

  const auto limit = [&, set = tags_.set_holding(line)](unsigned ways, auto counts) {
    if (CacheLine* oldest = tags_.oldest_beyond(set, ways, counts)) write_back(*oldest, write.kernel, now);
  };
  const auto is_partial = [](const CacheLine& one) {
    return (touched_sectors(one.written_words) & ~one.valid) != 0;
  };
  if (is_partial(line)) limit(config_.partial_ways, is_partial);
  limit(config_.dirty_ways, [](const CacheLine& one) { return one.is_dirty(); });
}

void WriteBackUnit::write_back(CacheLine& line, std::uint8_t kernel, Time now) {
  const std::uint64_t address = tags_.address(line);
  const std::uint8_t sectors = touched_sectors(line.written_words);
  line.written_words = 0;
  // DRAM stores whole sectors with their check bits, so a partly written one is read first.
  const std::uint8_t partial = sectors & ~line.valid;
  if (partial == 0) return write_to_dram(address, sectors, kernel, now);
  mshrs_.allocate();
  port_.send_to_dram(
      {.address = address, .token = kReadBeforeWrite, .value = sectors, .sectors = partial, .kernel = kernel},
      now);
  line.valid |= partial;
}

void WriteBackUnit::write_to_dram(std::uint64_t address, std::uint8_t sectors, std::uint8_t kernel,
                                  Time now) {
  ++outstanding_;
  port_.send_to_dram({.address = address, .kind = MessageKind::Write, .sectors = sectors, .kernel = kernel},
                     now);
}

}  // namespace warpsim::memory
