#pragma once

#include <string>

#include "sim/views/terminal.hpp"
#include "tools/lessons/outcome.hpp"

namespace warpsim::lessons {

/// The picture of a part that has one, for a terminal.
std::string picture_text(const PartOutcome& outcome, views::TerminalOptions options);

}  // namespace warpsim::lessons
