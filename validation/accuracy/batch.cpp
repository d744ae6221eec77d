#include "validation/accuracy/batch.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "sim/support/error.hpp"
#include "sim/support/parallel.hpp"
#include "sim/support/text.hpp"

namespace warpsim::validation {

void Batch::run(const char* activity, unsigned threads, const std::function<void(std::size_t)>& task) {
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const char* const clear_line = on_terminal ? "\r\033[K" : "";
  parallel_for(programs_.size(), threads, [&](std::size_t i) {
    if (errors_[i]) return;
    const std::string name = printable(programs_[i].name);
    if (on_terminal)
      fmt::print(stderr, "{}{} {} ({} of {})\r", clear_line, activity, name, i + 1, programs_.size());
    try {
      task(i);
    } catch (const std::exception& error) {
      errors_[i] = std::current_exception();
      fmt::print(stderr, "{}warpsim: {}: {}\n", clear_line, name, printable(error.what()));
    }
  });
  fmt::print(stderr, "{}", clear_line);
}

std::vector<std::string> Batch::failed_names() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < programs_.size(); ++i) {
    if (errors_[i]) names.push_back(programs_[i].name);
  }
  return names;
}

void Batch::throw_if_failed() const {
  const auto first = std::ranges::find_if(errors_, [](const auto& error) { return error != nullptr; });
  if (first == errors_.end()) return;
  const std::string summary = fmt::format("failed: {}", fmt::join(failed_names(), ", "));
  try {
    std::rethrow_exception(*first);
  } catch (const InputError&) {
    throw InputError("{}", summary);
  } catch (const ProgramError&) {
    throw ProgramError("{}", summary);
  }
}

}  // namespace warpsim::validation
