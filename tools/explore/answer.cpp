#include "tools/explore/answer.hpp"

#include <nlohmann/json.hpp>

#include "web/explore.hpp"

namespace warpsim::explore {

Answer::Answer(std::string words, std::string_view title, const nlohmann::ordered_json& data,
               const report::WebFile& script)
    : text(std::move(words)),
      json(dump(data) + "\n"),
      html(report::page(title, data, {web::explore::explore_js, script})) {}

std::string dump(const nlohmann::ordered_json& data, int indent) {
  return data.dump(indent, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace warpsim::explore
