// The errors that a model once had, so that a change which makes them worse does not pass unseen.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "validation/accuracy/comparison.hpp"

namespace warpsim::validation {

class Baseline {
 public:
  /// In percentage points of absolute cycle error.
  static constexpr double kMeanSlack = 0.5, kKernelSlack = 5;

  Baseline() = default;
  /// Throws InputError.
  explicit Baseline(const std::filesystem::path& file);

  /// What has become worse by more than the slack, among the kernels that both have, and the baseline's
  /// programs whose code no longer matches their measurements.
  std::vector<std::string> regressions(const Validation& validation) const;
  /// Takes the errors of the kernels that were judged, and keeps those of other programs.
  void update(const Validation& validation);
  std::string to_json() const;

 private:
  std::map<std::string, double> errors_;  // in percent, by "suite/program/launch"
};

}  // namespace warpsim::validation
