#pragma once

#include <string_view>
#include <vector>

#include "sim/views/run.hpp"

namespace warpsim::views {

/// One kind of arithmetic in a launch. A multiply-add is two operations.
struct Arithmetic {
  std::string_view kind;
  double operations = 0;
  double peak = 0;  // of the whole GPU, in a second
};

/// The kinds that a recorded launch does much of, the most first. With no floating point or matrix work, its
/// instructions for each lane.
std::vector<Arithmetic> arithmetic(const Run& run, const metrics::KernelResult& kernel);

}  // namespace warpsim::views
