#include "tools/cli/replay_options.hpp"

#include <regex>

#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::cli {

void KernelOption::add_to(CLI::App& command) {
  command.add_option("--kernel", text, "Only the launches with this name, or these numbers (from 1)")
      ->type_name("REGEX|N[-M]");
}

trace::LaunchFilter KernelOption::filter() const {
  if (text.empty()) return {};
  if (std::regex_match(text, std::regex("[0-9]{1,9}(-[0-9]{1,9})?"))) {
    const auto range = split(text, "-");
    const auto first = parse_integer(range.front()), last = parse_integer(range.back());
    if (first == 0 || last < first)
      throw InputError("--kernel {}: launches count from 1, and a range starts with its lower end", text);
    return [=](unsigned number, const trace::Kernel&) { return number >= first && number <= last; };
  }
  try {
    // A name copied from a report has brackets and stars that mean themselves.
    return [pattern = std::regex(text), name = text](unsigned, const trace::Kernel& kernel) {
      return kernel.name == name || std::regex_search(kernel.name, pattern);
    };
  } catch (const std::regex_error& error) {
    throw InputError("--kernel '{}' is not a regular expression: {}", text, error.what());
  }
}

void ReplayOptions::add_to(CLI::App& command) {
  command
      .add_option("--cache-control", cache_control,
                  "all: each kernel runs alone on empty caches; none: caches stay warm and streams overlap")
      ->transform(CLI::IsMember({"all", "none"}, CLI::ignore_case))
      ->capture_default_str();
  kernel.add_to(command);
  add_threads_option(command, threads);
}

void add_threads_option(CLI::App& command, unsigned& threads) {
  command
      .add_option("--threads", threads, "Host threads, by default one for each core; results are the same")
      ->check(CLI::Range(1, 256));
}

}  // namespace warpsim::cli
