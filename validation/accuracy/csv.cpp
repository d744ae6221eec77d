#include "validation/accuracy/csv.hpp"

#include "sim/support/error.hpp"

namespace warpsim::validation {

Row take_row(std::string_view& text, char separator) {
  Row row(1);
  bool is_quoted = false;
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(1);
    if (letter == '"' && is_quoted && text.starts_with('"')) {
      row.back() += letter;
      text.remove_prefix(1);
    } else if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter == '\n' && !is_quoted) {
      break;
    } else if (letter == separator && !is_quoted) {
      row.emplace_back();
    } else if (letter != '\r') {
      row.back() += letter;
    }
  }
  if (is_quoted) throw InputError("it is cut off");
  return row;
}

}  // namespace warpsim::validation
