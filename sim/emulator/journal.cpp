#include "sim/emulator/journal.hpp"

#include <algorithm>
#include <cstring>

namespace warpsim::emulator {

std::byte* Journal::add(const Entry& entry) {
  constexpr std::size_t kGrowth = 16 << 10;
  const std::size_t start = used_;
  used_ += entry.size;
  if (used_ + entries_.size() * sizeof entry > kMaxBytes) throw OutOfTurn();
  if (used_ > bytes_.size()) {
    bytes_.reserve(kMaxBytes + kGrowth);
    bytes_.resize(used_ + kGrowth);
  }
  entries_.push_back(entry);
  return &bytes_[start];
}

void Journal::note_load(std::byte* host, u32 size) {
  std::memcpy(add({host, size, Entry::kLoad}), host, size);
}

bool Journal::commit() {
  std::byte* bytes = bytes_.data();
  std::vector<std::byte> operands;
  auto entry = entries_.begin();
  for (; entry != entries_.end(); bytes += entry++->size) {
    if (entry->kind == Entry::kStore) {
      std::swap_ranges(bytes, bytes + entry->size, entry->host);
    } else if (entry->kind == Entry::kReduction) {
      operands.assign(bytes, bytes + entry->size);
      std::memcpy(bytes, entry->host, entry->size);
      entry->reduction.reduce(entry->host, operands.data(), entry->size);
    } else if (std::memcmp(bytes, entry->host, entry->size) != 0) {
      break;
    }
  }
  if (entry == entries_.end()) return true;
  while (entry != entries_.begin()) {
    bytes -= (--entry)->size;
    if (entry->kind != Entry::kLoad) std::memcpy(entry->host, bytes, entry->size);
  }
  return false;
}

void Journal::clear() {
  entries_.clear();
  used_ = 0;
}

}  // namespace warpsim::emulator
