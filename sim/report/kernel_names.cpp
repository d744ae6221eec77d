#include "sim/report/kernel_names.hpp"

#include <algorithm>
#include <cctype>

#include "sim/support/text.hpp"

namespace warpsim::report {
namespace {

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Without what is in parentheses, the scopes before each name, and the return type.
std::string bare_name(std::string_view kernel) {
  std::string bare;
  int depth = 0;
  for (const char letter : kernel.substr(kernel.starts_with("void ") ? 5 : 0)) {
    depth += letter == '(' ? 1 : 0;
    if (depth == 0) bare += letter;
    depth -= letter == ')' && depth > 0 ? 1 : 0;
  }
  for (std::size_t end = 0; (end = bare.find("::", end)) != std::string::npos;) {
    // PyTorch tells its operations apart by the function that a lambda is in.
    if (std::string_view(bare).substr(end + 2).starts_with('{')) {
      bare.erase(end, std::min(bare.find_first_of(",>", end), bare.size()) - end);
      continue;
    }
    std::size_t start = end;
    while (start > 0 && is_in_word(bare[start - 1])) --start;
    bare.erase(start, end + 2 - start);
    end = start;
  }
  return bare;
}

std::string cut_to(const std::string& name, std::size_t width) {
  return name.size() > width ? name.substr(0, width - 3) + "..." : name;
}

}  // namespace

std::string brief_name(std::string_view kernel) {
  constexpr std::size_t kWidth = 70;
  return cut_to(printable(kernel.size() > kWidth ? bare_name(kernel) : kernel), kWidth);
}

std::string function_name(std::string_view kernel, std::size_t width) {
  std::string name;
  int depth = 0;
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    constexpr std::string_view kAnonymous = "(anonymous namespace)";
    if (kernel.substr(i).starts_with(kAnonymous)) {
      i += kAnonymous.size() - 1;
      continue;
    }
    const char letter = kernel[i];
    if (depth == 0 && letter == '(') break;
    depth += (letter == '<') - (letter == '>');
    name += letter;
    if (depth == 0 && (letter == ' ' || letter == ':')) name.clear();
  }
  return cut_to(name, width);
}

}  // namespace warpsim::report
