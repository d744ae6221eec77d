#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "sim/support/text.hpp"

namespace warpsim::tracing {

/// The end of a program's output, where it says why it failed, as the end of a message.
inline std::string last_words(std::string_view output) {
  constexpr std::size_t kMostBytes = 800;
  output = trim(output.substr(output.size() - std::min(output.size(), kMostBytes)));
  return output.empty() ? "" : ", after printing:\n" + std::string(output);
}

}  // namespace warpsim::tracing
