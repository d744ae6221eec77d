#include "sim/trace/lone_launch.hpp"

#include <algorithm>
#include <iterator>
#include <regex>

#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/index.hpp"

namespace warpsim::trace {
namespace {

std::filesystem::path announcement(std::filesystem::path file) { return file.replace_extension(".txt"); }

}  // namespace

LaunchFilter launch_filter(const std::string& text) {
  if (text.empty()) return {};
  if (std::regex_match(text, std::regex("[0-9]{1,9}(-[0-9]{1,9})?"))) {
    const auto range = split(text, "-");
    const auto first = parse_integer(range.front()), last = parse_integer(range.back());
    if (first == 0 || last < first)
      throw InputError("--kernel {}: launches count from 1, and a range starts with its lower end", text);
    return [=](unsigned number, const Kernel&) { return number >= first && number <= last; };
  }
  try {
    // A name copied from a report has brackets and stars that mean themselves.
    return [pattern = std::regex(text), name = text](unsigned, const Kernel& kernel) {
      return kernel.name == name || std::regex_search(kernel.name, pattern);
    };
  } catch (const std::regex_error& error) {
    throw InputError("--kernel '{}' is not a regular expression: {}", text, error.what());
  }
}

std::filesystem::path lone_file(const std::filesystem::path& folder, unsigned number) {
  return folder / fmt::format("launch-{}.wst", number);
}

std::vector<Command> isolate(std::span<const Command> tree) {
  std::vector<Command> commands(tree.begin(), tree.end());
  commands.front() = {.launch = tree.front().launch, .bytes = tree.front().bytes};
  return commands;
}

std::vector<std::uint32_t> renumber_kernels(std::span<Command> commands) {
  std::vector<std::uint32_t> earlier;
  for (Command& command : commands) {
    if (command.kind != CommandKind::Launch) continue;
    const auto number =
        static_cast<std::uint32_t>(std::ranges::find(earlier, command.launch.kernel) - earlier.begin());
    if (number == earlier.size()) earlier.push_back(command.launch.kernel);
    command.launch.kernel = number;
  }
  return earlier;
}

void announce(const std::filesystem::path& steps, const Index& index, unsigned number) {
  const std::size_t root = index.commands.size() - 1 - index.commands.back().descent.number;
  const Command& launch = index.commands[root];
  Index lone{index.target};
  lone.commands = isolate(tree_of(index.commands, root));
  lone.commands.front().launches_left_out = number - 1;
  std::ranges::copy(std::span(index.launch_chunks).subspan(root), std::back_inserter(lone.launch_chunks));
  for (const std::uint32_t kernel : renumber_kernels(lone.commands))
    lone.kernels.push_back(index.kernels[kernel]);
  const std::filesystem::path file = lone_file(steps.parent_path(), number);
  write_file(file, encode(lone));
  write_file(announcement(file), fmt::format("{} {}", launch.launch.grid.count(), lone.kernels.front().name));
}

std::optional<LoneLaunch> take_announced(const std::filesystem::path& steps, unsigned number) {
  const std::filesystem::path file = lone_file(steps.parent_path(), number);
  if (!std::filesystem::exists(announcement(file))) return std::nullopt;
  const std::string text = read_file(announcement(file), 1 << 24);
  std::filesystem::remove(announcement(file));
  return LoneLaunch{number, text.substr(text.find(' ') + 1), std::stoull(text), file, steps};
}

void require_picked(std::size_t picked, std::size_t launches) {
  if (launches == 0) throw InputError("the trace holds no kernel launch");
  if (picked == 0) throw InputError("--kernel matches none of the trace's {} launches", launches);
}

}  // namespace warpsim::trace
