#pragma once

#include <cstdint>
#include <memory>

#include "sim/gpu/occupancy.hpp"
#include "sim/metrics/code_profile.hpp"
#include "sim/metrics/timeline.hpp"
#include "sim/sm/kernel_code.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::gpu {

/// A launch that has been checked against the config, before the first cycle.
struct LaunchPlan {
  std::uint32_t trace_command = 0;
  unsigned number = 0;  // among the trace's launches, from 1
  const trace::Kernel* kernel = nullptr;
  std::shared_ptr<const sm::KernelCode> code;
  Occupancy occupancy;
  double sm_hertz = 0;
  std::shared_ptr<metrics::CodeProfile> profile;  // if the run asks for one
  std::shared_ptr<metrics::Recording> recording;  // likewise, and only with a profile
};

}  // namespace warpsim::gpu
