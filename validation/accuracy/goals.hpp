// The figures by which the model's accuracy is told, each beside what the project aims for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/accuracy/comparison.hpp"

namespace warpsim::validation {

struct Goal {
  enum class Bound : std::uint8_t { None, AtMost, AtLeast };

  std::string name;
  std::optional<double> value;  // absent if nothing was measured for it
  std::string unit;             // "%", " points" or none
  Bound bound = Bound::None;
  double aim = 0;

  bool is_missed() const {
    return value && (bound == Bound::AtMost ? *value > aim : bound == Bound::AtLeast && *value < aim);
  }
  std::string value_text() const;
  std::string aim_text() const;
};

/// They inform, and do not decide whether a validation passes.
std::vector<Goal> goals(const Validation& validation);

}  // namespace warpsim::validation
