#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "sim/report/page.hpp"

namespace warpsim::explore {

inline constexpr unsigned kFormatVersion = 1;

/// What `compare`, `explain` and `occupancy` say, in each form. The page holds the same data as the JSON.
struct Answer {
  Answer(std::string text, std::string_view title, const nlohmann::ordered_json& data,
         const report::WebFile& script);

  std::string text, json, html;
};

/// Bytes that are not UTF-8 are replaced. An `indent` of -1 gives one line.
std::string dump(const nlohmann::ordered_json& data, int indent = 2);

}  // namespace warpsim::explore
