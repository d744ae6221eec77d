#include "frontend/tracing/preload.hpp"

#include <cstdlib>
#include <filesystem>

#include "sim/support/error.hpp"
#include "sim/support/installation.hpp"

namespace warpsim::tracing {
namespace fs = std::filesystem;

Preload::Preload() {
  std::string preloaded = WARPSIM_SANITIZER_LIBRARY;
  // CUDA 12's comes first, since CUDA 13's has calls of the same names that would serve any version.
  for (const char* name :
       {"libcudart12.so", "libcudart.so.13", "libcuda.so.1", "libnvidia-ml.so.1", "libhost_clocks.so"})
    preloaded += ':' + open(name);
  add_variable("LD_PRELOAD", preloaded);
  add_variable("LD_AUDIT", open("libstatic_runtime.so"));
}

std::string Preload::open(const char* name) {
  std::FILE* library = std::fopen(installation::library(name).c_str(), "rbe");
  if (library == nullptr) {
    throw InputError(
        "this build of warpsim replays traces but cannot make them: it has no {}, which needs a CUDA 13 "
        "toolkit when warpsim is built. ./setup.sh installs one and builds again",
        installation::library(name).string());
  }
  libraries_.emplace_back(library);
  // The variables have no way to quote a space or a colon, so name the open file rather than its path.
  return fmt::format("{}/fd/{}", fs::canonical("/proc/self").string(), fileno(library));
}

void Preload::add_variable(const char* name, const std::string& libraries) {
  const char* inherited = std::getenv(name);
  environment_.emplace_back(name, inherited != nullptr ? libraries + ':' + inherited : libraries);
}

}  // namespace warpsim::tracing
