// The forms in which a program holds GPU code: cubins, PTX, and fatbins that hold several of those.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/runtime/cuda.hpp"
#include "sim/support/error.hpp"

namespace warpsim::runtime {

/// Code that the real driver would not load either. A program that loads code itself gets `code`.
struct LoadError : InputError {
  LoadError(cudaError_t error, const std::string& message) : InputError("{}", message), code(error) {}

  cudaError_t code;
};

/// One cubin or PTX file.
struct CodeImage {
  std::filesystem::path path;
  bool is_ptx = false;
  std::string target;  // such as sm_90a

  unsigned architecture() const { return std::stoul(target.substr(3)); }
  /// For that very architecture alone.
  bool is_specific() const { return target.ends_with('a'); }
};

/// The bytes of the image that starts at `start`, whose length only its own contents tell. It may also be the
/// wrapper of a fatbin that nvcc registers.
std::string_view image_bytes(const void* start);
/// Fails with cudaErrorFileNotFound if it cannot be read.
std::string read_code_file(const char* path);

/// Of code that nvcc compiled separately and linked, the fatbins of its translation units. Otherwise none.
std::vector<const void*> linked_parts(const void* start);

/// Writes what `bytes` hold into `folder`.
std::vector<CodeImage> unpack(std::string_view bytes, const std::filesystem::path& folder);

/// Runs one of the toolkit's programs in `folder`. If it fails, the LoadError has the code `failure`.
void run_tool(std::string_view tool, std::vector<std::string> arguments, const std::filesystem::path& folder,
              cudaError_t failure);

}  // namespace warpsim::runtime
