#include "frontend/tracing/toolkit.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "sim/support/error.hpp"
#include "sim/support/installation.hpp"
#include "sim/support/text.hpp"

namespace warpsim::tracing {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> folders_in(const char* variable) {
  const char* list = std::getenv(variable);
  const std::vector<std::string_view> folders = split(list == nullptr ? "" : list, ":");
  return {folders.begin(), folders.end()};
}

std::vector<fs::path> tool_folders() {
  // Set-up installs a tool only where the machine's own is missing or of another version, so its copy wins.
  // Those that pip has installed with the Python package come next.
  std::vector<fs::path> folders{installation::library("tools/nvidia/cu13/bin")};
  for (const char* variable : {"WARPSIM_TOOLS", "PATH"})
    std::ranges::copy(folders_in(variable), std::back_inserter(folders));
  folders.emplace_back("/usr/local/cuda/bin");
  return folders;
}

fs::path find_library(const char* name) {
  for (const fs::path& folder : tool_folders()) {
    for (const char* libraries : {"../lib", "../lib64", "../extras/CUPTI/lib64"}) {
      const fs::path file = folder / libraries / name;
      if (access(file.c_str(), R_OK) == 0) return fs::canonical(file);
    }
  }
  return name;
}

}  // namespace

fs::path find_tool(std::string_view name) {
  for (const fs::path& folder : tool_folders()) {
    // nvcc finds the rest of its toolkit from its own path, which a link would hide.
    if (access((folder / name).c_str(), X_OK) == 0) return fs::canonical(folder / name);
  }
  throw InputError(
      "tracing needs NVIDIA's {}, which is not on PATH or in /usr/local/cuda; `warpsim setup` fetches it",
      name);
}

fs::path find_program(const std::string& word) {
  for (const fs::path& folder :
       word.find('/') == std::string::npos ? folders_in("PATH") : std::vector<fs::path>{"."}) {
    std::error_code ignored;
    if (fs::is_regular_file(folder / word, ignored) && access((folder / word).c_str(), X_OK) == 0)
      return fs::absolute(folder / word);
  }
  return {};
}

fs::path find_cupti() { return find_library("libcupti.so.13"); }
fs::path find_nvrtc() { return find_library("libnvrtc.so.13"); }

std::vector<fs::path> cutlass_includes() {
  const fs::path source = installation::library("tools/cutlass_library/source");
  if (!fs::exists(source)) return {};
  return {source / "include", source / "tools/util/include"};
}

}  // namespace warpsim::tracing
