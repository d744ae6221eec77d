#pragma once

#include <span>
#include <string>

#include "sim/views/terminal.hpp"
#include "tools/lessons/outcome.hpp"

namespace warpsim::lessons {

std::string lesson_text(const Lesson& lesson, std::span<const PartOutcome> outcomes,
                        const views::TerminalOptions& options);
/// With every view of every variant below the lesson. The outcomes must have been run for a page.
std::string lesson_page(const Lesson& lesson, std::span<const PartOutcome> outcomes);

}  // namespace warpsim::lessons
