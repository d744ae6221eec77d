#include "frontend/runtime/kernel_cache.hpp"

#include <set>

#include "frontend/runtime/nvrtc.hpp"
#include "frontend/tracing/toolkit.hpp"
#include "sim/support/checksum.hpp"
#include "sim/support/disk_cache.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/installation.hpp"

namespace warpsim::runtime {
namespace {
namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxKernelBytes = 1 << 26;

/// Of what all kernels depend on: the compiler, and the files that they may include.
std::uint64_t common_checksum(const fs::path& sources) {
  const fs::path nvrtc = tracing::find_nvrtc();
  std::uint64_t sum = checksum(nvrtc.native() + stamp_of({nvrtc}) + sources.native());
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(sources), {}))
    sum = checksum(read_file(file, kMaxKernelBytes), sum);
  return sum;
}

}  // namespace

std::string compiled_kernel(const std::string& source, unsigned architecture) {
  const fs::path sources = installation::library("kernels");
  static const std::uint64_t common = common_checksum(sources);
  return cached_on_disk("kernels", fmt::format("sm_{}-{:016x}", architecture, checksum(source, common)),
                        [&] { return compile_with_nvrtc(source, sources, architecture); });
}

}  // namespace warpsim::runtime
