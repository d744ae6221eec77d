// CUDA's device runtime, as the emulator sees it. Whoever runs a launch supplies one.
#pragma once

#include <cstdint>

#include "sim/emulator/caller.hpp"

namespace warpsim::emulator {

enum class RuntimeCall : std::uint8_t {
#define WARPSIM_RUNTIME_CALL(identifier, symbol, kind) identifier,
#include "sim/emulator/runtime_calls.def"
#undef WARPSIM_RUNTIME_CALL
};

/// Serves one grid, one call at a time.
class DeviceRuntime {
 public:
  virtual ~DeviceRuntime() = default;

  /// The grid starts, or starts again after it was undone.
  virtual void restart() = 0;
  /// False for a call that it does not support. In a call `per_thread`, the null stream is the thread's own.
  virtual bool call(RuntimeCall call, bool per_thread, Caller& caller) = 0;
  /// The launches, copies and fills that the grid has asked for so far.
  virtual std::uint32_t requests() const = 0;
};

}  // namespace warpsim::emulator
