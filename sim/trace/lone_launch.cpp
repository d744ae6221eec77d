#include "sim/trace/lone_launch.hpp"

#include "sim/support/error.hpp"
#include "sim/support/files.hpp"

namespace warpsim::trace {
namespace {

std::filesystem::path announcement(std::filesystem::path file) { return file.replace_extension(".txt"); }

}  // namespace

std::filesystem::path lone_file(const std::filesystem::path& folder, unsigned number) {
  return folder / fmt::format("launch-{}.wst", number);
}

void announce(const LoneLaunch& launch) {
  write_file(announcement(launch.file), fmt::format("{} {}", launch.blocks, launch.name));
}

std::optional<LoneLaunch> take_announced(const std::filesystem::path& folder, unsigned number) {
  const std::filesystem::path file = lone_file(folder, number);
  if (!std::filesystem::exists(announcement(file))) return std::nullopt;
  const std::string text = read_file(announcement(file), 1 << 24);
  std::filesystem::remove(announcement(file));
  return LoneLaunch{number, text.substr(text.find(' ') + 1), std::stoull(text), file};
}

void require_picked(std::size_t picked, std::size_t launches) {
  if (launches == 0) throw InputError("the trace holds no kernel launch");
  if (picked == 0) throw InputError("--kernel matches none of the trace's {} launches", launches);
}

}  // namespace warpsim::trace
