#pragma once

#include <string>

namespace warpsim::report {

/// Rounded, with commas between thousands.
std::string grouped(double value);
std::string bytes_text(double bytes);
std::string time_text(double nanoseconds);

}  // namespace warpsim::report
