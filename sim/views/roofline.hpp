#pragma once

#include <string_view>
#include <vector>

#include "sim/views/run.hpp"

namespace warpsim::views {

/// One kind of arithmetic in a launch. A multiply-add is two operations.
struct Arithmetic {
  std::string_view kind;
  double operations = 0;
  double peak = 0;  // operations per second of the whole GPU
};

/// The main kinds of arithmetic in a recorded launch, the largest first. A launch with no floating-point or
/// MMA work gets its thread instructions instead.
std::vector<Arithmetic> arithmetic(const Run& run, const metrics::KernelResult& kernel);

}  // namespace warpsim::views
