#include "sim/support/installation.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <array>
#include <cstdint>
#include <cstdlib>

namespace warpsim::installation {
namespace fs = std::filesystem;

fs::path running_executable() {
#ifdef __APPLE__
  std::array<char, 4096> buffer{};
  std::uint32_t size = buffer.size();
  _NSGetExecutablePath(buffer.data(), &size);
  const char* link = buffer.data();
#else
  const char* link = "/proc/self/exe";
#endif
  // Resolved once, since a rebuild may replace the file.
  static const fs::path path = fs::canonical(link);
  return path;
}

fs::path prefix() {
  const char* named = std::getenv(kPrefixVariable);
  return named != nullptr && *named != '\0' ? fs::absolute(named)
                                            : running_executable().parent_path().parent_path();
}

// A build folder links to the source tree, whose paths are the ones to show.
fs::path library(const fs::path& name) { return fs::weakly_canonical(prefix() / "lib/warpsim" / name); }
fs::path data(const fs::path& name) { return fs::weakly_canonical(prefix() / "share/warpsim" / name); }

}  // namespace warpsim::installation
