// When a launch is sure to take the steps of an earlier one of the same kernel and shape, without being run.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sim/emulator/memory.hpp"
#include "sim/trace/program.hpp"
#include "sim/trace/relocation.hpp"

namespace warpsim::emulator {

struct Steering;

class RepeatConditions {
 public:
  /// Nothing if a clock, or something else that is not followed, has steered the launch.
  /// `constants` are the places of its __constant__ variables.
  static std::optional<RepeatConditions> find(const Steering& steering, std::span<const std::byte> parameters,
                                              std::span<const trace::AddressRange> constants);

  /// How a launch with these parameters has the earlier one's buffers moved, or nothing if it may do
  /// something else. It repeats that launch if the `steering_memory`, moved likewise, holds what it held
  /// then.
  std::optional<std::vector<trace::Move>> moves_for(std::span<const std::byte> parameters,
                                                    const DeviceMemory& memory) const;

  std::vector<trace::AddressRange> steering_memory;

 private:
  /// The pointers and buffers of a group must move together, and those of kFixed not at all.
  using Group = u8;

  struct Pointer {
    u32 offset = 0;
    u64 value = 0;
    Group group = 0;
  };
  struct Buffer {
    u64 address = 0, end = 0;  // in whole lines
    Group group = 0;
  };

  std::vector<std::pair<u32, std::byte>> scalars_;  // the other bytes that the launch has read, by offset
  std::vector<Pointer> pointers_;
  std::vector<Buffer> buffers_;
};

}  // namespace warpsim::emulator
