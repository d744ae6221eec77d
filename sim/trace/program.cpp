#include "sim/trace/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "sim/support/checksum.hpp"

namespace warpsim::trace {

bool Launch::is_in_host(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(host_memory, address, {}, &AddressRange::address);
  return after != host_memory.begin() && std::prev(after)->holds(address);
}

std::uint64_t Launch::block_of(std::uint64_t cluster_number, unsigned rank) const {
  const Dim3 outer = clusters().position(cluster_number), inner = cluster.position(rank);
  return grid.number(
      {outer.x * cluster.x + inner.x, outer.y * cluster.y + inner.y, outer.z * cluster.z + inner.z});
}

std::uint64_t Launch::cluster_of(std::uint64_t block_number) const {
  const Dim3 at = grid.position(block_number);
  return clusters().number({at.x / cluster.x, at.y / cluster.y, at.z / cluster.z});
}

unsigned Launch::rank_of(std::uint64_t block_number) const {
  const Dim3 at = grid.position(block_number);
  return static_cast<unsigned>(cluster.number({at.x % cluster.x, at.y % cluster.y, at.z % cluster.z}));
}

std::span<const Command> tree_of(std::span<const Command> commands, std::size_t root) {
  return {commands.begin() + root, std::ranges::find_if_not(commands.subspan(root + 1), &Command::is_child)};
}

std::string sass_hash(const Kernel& kernel) {
  std::uint64_t hash = 0;
  for (const CodeLine& line : kernel.code) {
    std::string text = fmt::format("{};{:x}\n", line.sass, line.control.pack());
    // Releases of nvdisasm space the same instruction differently.
    std::erase(text, ' ');
    hash = checksum(text, hash);
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace warpsim::trace
