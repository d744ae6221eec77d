#include "sim/trace/program.hpp"

#include <fmt/core.h>

#include "sim/support/checksum.hpp"

namespace warpsim::trace {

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
