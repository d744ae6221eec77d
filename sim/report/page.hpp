#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim::report {

/// One HTML file that opens offline. It holds the shared style, page.js, charts.js and the chart library,
/// then `files`: names of scripts and styles under sim/report/web/, in order. Scripts find `data` in the
/// global of that name and fill `main`. Neither `title` nor any string in `data` can become markup.
std::string page(std::string_view title, const nlohmann::ordered_json& data,
                 const std::vector<std::string_view>& files);

/// The data of such a page. Discarded, in the JSON library's sense, if `page` is anything else.
nlohmann::ordered_json page_data(std::string_view page);

}  // namespace warpsim::report
