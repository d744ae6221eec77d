// Numbers, names and tables for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/report/numbers.hpp"

namespace warpsim::explore {

using report::Format;

/// A bar of up to 30 characters.
std::string bar(double share);
/// "1 block", "2 blocks".
std::string counted(double count, std::string_view one, std::string_view several = "");

/// Without its return type, namespaces and parameters, and cut to fit a line.
std::string kernel_label(std::string_view kernel);

using Row = std::vector<std::string>;
/// Indented, with a letter of `alignment` for each column: 'l' or 'r'.
std::string table(std::string_view alignment, const std::vector<Row>& rows);

}  // namespace warpsim::explore
