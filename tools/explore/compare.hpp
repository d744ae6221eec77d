#pragma once

#include <string>
#include <vector>

#include "tools/explore/answer.hpp"
#include "tools/explore/run.hpp"
#include "tools/explore/trial.hpp"

namespace warpsim::explore {

struct Side {
  std::string label;
  Run run;
};

/// The changes that lead from one config to the other: a key each, or a group of keys each if there are many.
std::vector<Relaxation> steps_between(config::Config a, config::Config b);

/// `steps` are trials of A with some of B's settings.
Answer compare(Side a, Side b, std::vector<Trial> steps);

}  // namespace warpsim::explore
