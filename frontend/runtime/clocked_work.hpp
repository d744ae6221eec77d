// Gives kernels that read a clock its simulated values. Those are known only after the launch has been traced
// and replayed, so it runs on guesses first, is undone, and runs again. That waits until the host could see a
// result, since later work in other streams may overlap the launch; whatever ran meanwhile runs again too.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "frontend/runtime/timeline.hpp"
#include "sim/emulator/checkpoint.hpp"
#include "sim/emulator/device.hpp"

namespace warpsim::runtime {

struct EmulatedLaunch {
  emulator::FunctionId function = 0;
  trace::Launch launch;
  std::shared_ptr<const std::vector<std::byte>> parameters;  // a parent that runs again may change them
  unsigned resident_blocks = 0;
  std::shared_ptr<emulator::DeviceRuntime> runtime;
};

class ClockedWork {
 public:
  ClockedWork(emulator::Device& device, Timeline& timeline) : device_(device), timeline_(timeline) {}

  /// Runs and records the timeline's latest command. If it stalls, `wait` lets others run.
  void launch(const EmulatedLaunch& launch, const emulator::WaitForOthers& wait);
  /// Call before a copy or fill writes these bytes,
  void will_write(std::span<std::byte> bytes);
  /// and afterwards with a function that makes it again.
  void has_run(std::function<void()> again);
  /// The same for one that a kernel has asked for, after which it is too early to settle.
  void remember(std::function<void()> again);
  /// Makes memory final. The host waits for the launches whose clocks that needs.
  void settle();
  /// Call after each launch and its children.
  void settle_if_due();

 private:
  struct Pending {
    std::function<void(std::span<const trace::ClockReading>)> run_again;
    bool needs_readings = false;
  };

  std::uint64_t run(const EmulatedLaunch& launch, trace::TraceWriter* writer, emulator::LaunchClock* clock,
                    const emulator::WaitForOthers& wait = {});
  /// Gives whether the launch's results depend on a clock.
  bool run_first(const EmulatedLaunch& launch, const emulator::WaitForOthers& wait);
  trace::ClockReadings run_trials(const EmulatedLaunch& launch, emulator::Checkpoint& before);

  emulator::Device& device_;
  Timeline& timeline_;
  std::unique_ptr<emulator::Checkpoint> checkpoint_;  // before the first launch that ran on guesses
  std::vector<Pending> pending_;                      // all work since
  std::vector<std::uint32_t> guessed_;                // those launches' commands
  Milestone guessed_end_;
};

}  // namespace warpsim::runtime
