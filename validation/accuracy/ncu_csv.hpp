#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "validation/accuracy/measurement.hpp"

namespace warpsim::validation {

struct ProfiledLaunch {
  std::string kernel;  // as ncu was asked to print it
  std::string card;
  Extent grid{}, block{};
  metrics::Metrics metrics;  // every column that holds a number
};

/// One run of a program under ncu, in launch order.
using Profile = std::vector<ProfiledLaunch>;

/// Reads what `ncu --csv --page raw --print-units base` writes. Throws InputError, naming the line.
Profile parse_ncu_csv(std::string_view text);

}  // namespace warpsim::validation
