// What blocks do to global memory while they run ahead of their turn, on a thread of their own.
#pragma once

#include <cstddef>
#include <exception>
#include <vector>

#include "sim/emulator/instructions/atomic_update.hpp"

namespace warpsim::emulator {

/// The blocks need something that they can have only in their turn, such as the clock.
class OutOfTurn : public std::exception {};

/// Writes wait here, and reads that an earlier write might have changed keep what they saw.
class Journal {
 public:
  static constexpr std::size_t kMaxBytes = 8 << 20;

  /// Each gives the place for the bytes that are meant for `host`. They throw OutOfTurn if there is no room.
  std::byte* store(std::byte* host, u32 size) { return add({host, size, Entry::kStore}); }
  std::byte* reduce(std::byte* host, u32 size, const Atomic& reduction) {
    return add({host, size, Entry::kReduction, reduction});
  }
  void note_load(std::byte* host, u32 size);

  /// Makes the writes in order. If a read would have seen something else, gives false and changes nothing.
  bool commit();
  void clear();

 private:
  struct Entry {
    enum Kind : u8 { kLoad, kStore, kReduction };

    std::byte* host;
    u32 size;
    Kind kind;
    Atomic reduction;
  };

  std::byte* add(const Entry& entry);

  std::vector<Entry> entries_;
  std::vector<std::byte> bytes_;  // never moved, and after a write is made they hold what it replaced
  std::size_t used_ = 0;
};

}  // namespace warpsim::emulator
