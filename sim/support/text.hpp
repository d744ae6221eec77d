#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim {

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);

/// The trimmed, non-empty pieces between any of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// A whole decimal or 0x number, with an optional sign.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// "; did you mean 'x'?" for the candidate nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

/// `text` with control characters replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace warpsim
