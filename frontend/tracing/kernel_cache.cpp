#include "frontend/tracing/kernel_cache.hpp"

#include <cstdlib>
#include <optional>
#include <set>

#include "frontend/tracing/toolkit.hpp"
#include "frontend/tracing/tracer.hpp"
#include "sim/support/checksum.hpp"
#include "sim/support/error.hpp"
#include "sim/support/file_lock.hpp"
#include "sim/support/files.hpp"
#include "sim/support/installation.hpp"

namespace warpsim::tracing {
namespace {
namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxKernelBytes = 1 << 26;

/// Empty if the user has none.
fs::path cache_folder() {
  const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
  if (cache != nullptr && *cache == '/') return fs::path(cache) / "warpsim/kernels";
  return home != nullptr && *home == '/' ? fs::path(home) / ".cache/warpsim/kernels" : "";
}

/// Of what all kernels depend on: the compiler, and the files that they may include.
std::uint64_t common_checksum(const fs::path& sources) {
  const fs::path nvcc = find_tool("nvcc");
  std::uint64_t sum =
      checksum(nvcc.native() + stamp_of({nvcc, nvcc.parent_path() / "ptxas"}) + sources.native());
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(sources), {}))
    sum = checksum(read_file(file, kMaxKernelBytes), sum);
  return sum;
}

/// A file starts with this, so that one which a crash has cut short is not trusted.
std::string seal_of(std::string_view code) { return fmt::format("{:016x}", checksum(code)); }

std::optional<std::string> read_sealed(const fs::path& file) {
  if (!fs::is_regular_file(file)) return std::nullopt;
  const std::string bytes = read_file(file, kMaxKernelBytes);
  std::string code = bytes.substr(std::min(bytes.size(), seal_of("").size()));
  return bytes.starts_with(seal_of(code)) ? std::optional(std::move(code)) : std::nullopt;
}

/// A cache that cannot be used costs only time.
template <class Action>
void if_possible(Action action) {
  try {
    action();
  } catch (const InputError&) {            // NOLINT(bugprone-empty-catch)
  } catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch)
  }
}

}  // namespace

std::string compiled_kernel(const std::string& source, unsigned architecture) {
  const fs::path sources = installation::library("kernels"), folder = cache_folder();
  if (folder.empty()) return compile_kernel(source, sources, architecture);
  static const std::uint64_t common = common_checksum(sources);
  const fs::path file = folder / fmt::format("sm_{}-{:016x}", architecture, checksum(source, common));

  std::optional<std::string> code;
  std::optional<FileLock> lock;
  if_possible([&] {
    code = read_sealed(file);
    if (code) return;
    // Another process may be compiling the same kernel.
    fs::create_directories(folder);
    lock.emplace(file.native() + ".lock");
    code = read_sealed(file);
  });
  if (code) return *code;
  const std::string compiled = compile_kernel(source, sources, architecture);
  if_possible([&] { write_file(file, seal_of(compiled) + compiled); });
  return compiled;
}

}  // namespace warpsim::tracing
