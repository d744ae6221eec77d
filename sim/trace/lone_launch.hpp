#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/trace/program.hpp"

namespace warpsim::trace {

/// Picks launches by number, from 1, and by kernel, of which only the name need be known. Empty picks all.
using LaunchFilter = std::function<bool(unsigned, const Kernel&)>;

/// From the text of --kernel: a name, a regular expression, N or N-M. Throws InputError.
LaunchFilter launch_filter(const std::string& text);

/// One launch in a trace file of its own, so that it can be replayed while later ones are still being made.
struct LoneLaunch {
  unsigned number = 0;
  std::string name;
  std::uint64_t blocks = 0;
  std::filesystem::path file;   // whoever takes the launch may remove it
  std::filesystem::path steps;  // if given, `file` is only an index into this growing trace
};

using LaunchSink = std::function<void(const LoneLaunch&)>;

std::filesystem::path lone_file(const std::filesystem::path& folder, unsigned number);

/// A launch and its children, without their ties to the rest of the program.
std::vector<Command> isolate(std::span<const Command> tree);
/// Numbers the kernels of `commands` from 0, in the order of their first launches. Gives their earlier
/// numbers.
std::vector<std::uint32_t> renumber_kernels(std::span<Command> commands);

struct Index;

/// Tells another process that the last launch of `index` and its children, launch `number`, are whole in the
/// growing trace `steps`.
void announce(const std::filesystem::path& steps, const Index& index, unsigned number);
std::optional<LoneLaunch> take_announced(const std::filesystem::path& steps, unsigned number);

/// Throws InputError unless a filter has picked some of a trace's launches.
void require_picked(std::size_t picked, std::size_t launches);

}  // namespace warpsim::trace
