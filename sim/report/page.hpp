#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim::report {

/// A script or style sheet of web/, which cmake/Embed.cmake has built into the program.
struct WebFile {
  std::string_view name, text;
};

/// One HTML file that opens offline. It holds the files of web/frame/ and the chart library, then `files` in
/// order. Scripts find `data` in the global of that name and fill `main`. Neither `title` nor any string in
/// `data` can become markup.
std::string page(std::string_view title, const nlohmann::ordered_json& data,
                 const std::vector<WebFile>& files);

/// The data of such a page. Discarded, in the JSON library's sense, if `page` is anything else.
nlohmann::ordered_json page_data(std::string_view page);

}  // namespace warpsim::report
