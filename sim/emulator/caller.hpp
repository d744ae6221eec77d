// One thread's view of its arguments and of memory, in a call of a function that runs on the host.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace warpsim::emulator {

struct Warp;

// Registers, by the calling convention.
inline constexpr unsigned kStackPointer = 1, kFirstArgument = 4;

/// An access that a thread may not make is a fault of the kernel.
class Caller {
 public:
  Caller(Warp& warp, unsigned lane) : warp_(warp), lane_(lane) {}

  Warp& warp() const { return warp_; }
  unsigned lane() const { return lane_; }

  /// Each in its turn.
  template <class T>
  T argument() {
    std::array<std::byte, sizeof(T)> bytes{};
    take_argument(bytes, alignof(T));
    return std::bit_cast<T>(bytes);
  }
  void set_result(std::uint64_t value) const;

  /// These take generic addresses.
  template <class T>
  T load(std::uint64_t address) const {
    std::array<std::byte, sizeof(T)> bytes{};
    read(address, bytes, alignof(T));
    return std::bit_cast<T>(bytes);
  }
  template <class T>
  void store(std::uint64_t address, const T& value) const {
    write(address, std::as_bytes(std::span(&value, 1)), alignof(T));
  }
  void write(std::uint64_t address, std::span<const std::byte> bytes, unsigned alignment) const;
  std::string text(std::uint64_t address) const;

  /// From the heap of malloc(). 0 if it is full.
  std::uint64_t allocate(std::uint64_t bytes) const;
  /// False if the address is neither null nor from `allocate`.
  bool release(std::uint64_t address) const;

  /// Its block's number in the grid, and its own in that block.
  std::pair<std::uint64_t, unsigned> place() const;
  [[noreturn]] void fault(const std::string& cause) const;

 private:
  void take_argument(std::span<std::byte> bytes, unsigned alignment);
  void read(std::uint64_t address, std::span<std::byte> bytes, unsigned alignment) const;

  Warp& warp_;
  unsigned lane_;
  unsigned used_registers_ = 0;
  std::uint64_t used_stack_ = 0;
};

}  // namespace warpsim::emulator
