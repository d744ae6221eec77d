// Runs what a launch has asked for from the device.
#pragma once

#include <memory>

#include "frontend/runtime/device_calls.hpp"

namespace warpsim::runtime {

/// Runs and traces all that descends from the timeline's latest launch, which has made `calls`. A grid's
/// children run once it has ended, one after another and each with its own, and its tail launches last.
void run_children(std::shared_ptr<DeviceCalls> calls);

}  // namespace warpsim::runtime
