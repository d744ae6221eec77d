#include "validation/accuracy/ncu_csv.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::validation {
namespace {

using Row = std::vector<std::string_view>;

/// ncu quotes every field, and none holds a quote.
Row split_row(std::string_view line) {
  if (line.size() < 2 || !line.ends_with('"')) throw InputError("it is cut off");
  line = line.substr(1, line.size() - 2);
  constexpr std::string_view kBetween = "\",\"";
  Row row;
  for (auto end = line.find(kBetween); end != std::string_view::npos; end = line.find(kBetween)) {
    row.push_back(line.substr(0, end));
    line.remove_prefix(end + kBetween.size());
  }
  row.push_back(line);
  return row;
}

std::optional<double> parse_number(std::string_view field) {
  std::string digits(field);
  std::erase(digits, ',');
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  if (digits.empty() || *end != '\0' || !std::isfinite(value)) return std::nullopt;
  return value;
}

Extent parse_extent(std::string_view field) {
  const auto parts = split(field, "(,)");
  Extent extent{};
  for (std::size_t i = 0; i < extent.size(); ++i) {
    extent[i] = parts.size() == extent.size() ? parse_integer(parts[i]).value_or(0) : 0;
    if (extent[i] == 0) throw InputError("'{}' is not a size such as (256, 1, 1)", field);
  }
  return extent;
}

ProfiledLaunch parse_launch(const Row& header, const Row& row) {
  const auto field = [&](std::string_view column) {
    const auto found = std::ranges::find(header, column);
    if (found == header.end()) throw InputError("there is no column '{}'", column);
    return row[found - header.begin()];
  };
  ProfiledLaunch launch{.kernel = std::string(field("Kernel Name")),
                        .card = std::string(field("device__attribute_display_name")),
                        .grid = parse_extent(field("Grid Size")),
                        .block = parse_extent(field("Block Size"))};
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (const auto value = parse_number(row[column])) launch.metrics.emplace(header[column], *value);
  }
  return launch;
}

}  // namespace

Profile parse_ncu_csv(std::string_view text) {
  Profile profile;
  Row header;
  for (unsigned number = 1; !text.empty(); ++number) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string_view line = trim(text.substr(0, length));
    text.remove_prefix(length);
    if (!line.starts_with('"')) continue;  // one of ncu's messages
    try {
      const Row row = split_row(line);
      if (header.empty()) {
        header = row;
      } else if (row.size() != header.size()) {
        throw InputError("it has {} fields where the header has {}", row.size(), header.size());
      } else if (!row.front().empty()) {  // the row of units has no ID
        profile.push_back(parse_launch(header, row));
      }
    } catch (const InputError& error) {
      throw InputError("line {} of ncu's CSV: {}", number, error.what());
    }
  }
  return profile;
}

}  // namespace warpsim::validation
