// What all the warps of a launch share.
#pragma once

#include <array>
#include <span>

#include "sim/emulator/code.hpp"
#include "sim/emulator/memory.hpp"
#include "sim/emulator/polling.hpp"
#include "sim/trace/program.hpp"
#include "sim/trace/step.hpp"

namespace warpsim::emulator {

class SystemCalls;

inline constexpr unsigned kConstantBanks = 5;
/// The top of each thread's stack, and so the most local memory that it can have.
inline constexpr u32 kStackBytes = 512 << 10;
/// The shared memory that the system keeps in each block.
inline constexpr u32 kReservedSharedBytes = 1024;

struct Grid {
  const Code* code = nullptr;
  trace::Launch launch;
  unsigned sm_count = 1;
  u64 started_blocks = 0;
  u64 clock = 0;  // when the latest block ended

  DeviceMemory* memory = nullptr;
  SystemCalls* system = nullptr;
  std::array<std::span<const std::byte>, kConstantBanks> constants;
  u32 shared_bytes = 0;  // for each block
  SyncLocations locations;

  /// Where instructions last found their addresses, by PC.
  std::array<Allocation, 64> recent_allocations;

  /// What the running instruction has touched.
  std::array<trace::Access, trace::kMaxAccesses> accesses;
  unsigned access_count = 0;

  /// Zero beyond a bank's end, as on the hardware.
  u64 constant(unsigned bank, u32 offset, unsigned bytes) const {
    u64 value = 0;
    if (offset >= constants[bank].size()) return 0;
    const std::span<const std::byte> rest = constants[bank].subspan(offset);
    for (unsigned i = 0; i < bytes && i < rest.size(); ++i) value |= std::to_integer<u64>(rest[i]) << 8 * i;
    return value;
  }
};

}  // namespace warpsim::emulator
