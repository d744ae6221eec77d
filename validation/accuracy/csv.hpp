#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpsim::validation {

using Row = std::vector<std::string>;

/// Takes the first record off `text`. Fields may be quoted, and then hold separators, doubled quotes and
/// newlines. Throws InputError if a quote is not closed.
Row take_row(std::string_view& text, char separator = ',');

}  // namespace warpsim::validation
