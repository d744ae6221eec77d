// The functions that the driver and the device runtime supply to device code. Each counts as one CALL in a
// trace.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "sim/emulator/heap.hpp"

namespace warpsim::emulator {

class Caller;
struct Warp;

class SystemCalls {
 public:
  using Printer = std::function<void(std::string_view)>;

  SystemCalls(DeviceMemory& memory, Printer print) : heap(memory), print_(std::move(print)) {}

  /// The address that stands for a function, if it is one of ours.
  static std::optional<u64> address_of(std::string_view symbol);
  static bool is_system_call(u64 address);
  /// Whether it is one of the calls of dynamic parallelism.
  static bool needs_device_runtime(u64 address);

  /// Gives back the printer that it replaces.
  Printer print_with(Printer print) { return std::exchange(print_, std::move(print)); }

  /// Runs each lane's call, one after another.
  void call(Warp& warp, LaneMask lanes, const WideLanes& addresses);

  Heap heap;

 private:
  void call(u64 address, Caller& caller);

  Printer print_;
};

}  // namespace warpsim::emulator
