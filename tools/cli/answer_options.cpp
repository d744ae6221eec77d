#include "tools/cli/answer_options.hpp"

#include <fmt/core.h>

#include "sim/support/files.hpp"

namespace warpsim::cli {

void AnswerOptions::add_to(CLI::App& command) {
  command.add_option("--html", html, "Also write an HTML page with charts")->type_name("FILE");
  command.add_option("--json", json, "Also write the results as JSON")->type_name("FILE");
}

void AnswerOptions::deliver(const explore::Answer& answer) const {
  if (!json.empty()) write_file(json, answer.json);
  if (!html.empty()) write_file(html, answer.html);
  fmt::print("{}", answer.text);
}

}  // namespace warpsim::cli
