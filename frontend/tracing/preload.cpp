#include "frontend/tracing/preload.hpp"

#include <cstdlib>
#include <filesystem>

#include "sim/support/error.hpp"
#include "sim/support/installation.hpp"

namespace warpsim::tracing {
namespace fs = std::filesystem;

Preload::Preload() : value_(WARPSIM_SANITIZER_LIBRARY) {
  for (const char* name : {"libcudart.so.13", "libcuda.so.1", "libhost_clocks.so"}) {
    std::FILE* library = std::fopen(installation::library(name).c_str(), "rbe");
    if (library == nullptr) {
      throw InputError(
          "this build of warpsim replays traces but cannot make them: it has no {}, which needs a CUDA 13 "
          "toolkit "
          "when warpsim is built. ./setup.sh installs one and builds again",
          installation::library(name).string());
    }
    libraries_.emplace_back(library);
    // LD_PRELOAD has no way to quote a space or a colon, so name the open file rather than its path.
    value_ += fmt::format(" {}/fd/{}", fs::canonical("/proc/self").string(), fileno(library));
  }
  if (const char* inherited = std::getenv("LD_PRELOAD")) value_ += fmt::format(" {}", inherited);
}

}  // namespace warpsim::tracing
