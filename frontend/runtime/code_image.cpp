#include "frontend/runtime/code_image.hpp"

#include <elf.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "frontend/tracing/toolkit.hpp"
#include "sim/isa/cubin.hpp"
#include "sim/support/files.hpp"
#include "sim/support/process.hpp"
#include "sim/support/text.hpp"

namespace warpsim::runtime {
namespace {
namespace fs = std::filesystem;

constexpr std::string_view kFatbinMagic = "\x50\xed\x55\xba", kWrapperMagic = "\xb1\x43\x62\x46";

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version, header_size;
  std::uint64_t payload_size;
};

struct FatbinWrapper {
  static constexpr std::uint32_t kLinkedVersion = 2;
  std::uint32_t magic, version;
  const void* fatbin;
  const void* const* linked_from;  // ending in null
};

bool has_magic(const void* start, std::string_view magic) {
  return std::strncmp(static_cast<const char*>(start), magic.data(), magic.size()) == 0;
}

template <class Header>
Header header_at(const void* start) {
  Header header;
  std::memcpy(&header, start, sizeof header);
  return header;
}

std::vector<CodeImage> unpack_fatbin(const fs::path& file) {
  const fs::path folder = file.parent_path();
  run_tool("cuobjdump", {"-xelf", "all", "-xptx", "all", file.filename()}, folder,
           cudaErrorInvalidKernelImage);
  std::vector<CodeImage> images;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    // cuobjdump names them like code.1.sm_90a.cubin.
    const std::string target = entry.path().stem().extension();
    if (target.starts_with(".sm_"))
      images.push_back({entry.path(), entry.path().extension() == ".ptx", target.substr(1)});
  }
  return images;
}

unsigned cubin_architecture(const fs::path& file) {
  try {
    return isa::Cubin(file).architecture();
  } catch (const InputError&) {
    throw LoadError(cudaErrorInvalidKernelImage, "the program's GPU code is not a whole cubin");
  }
}

std::string ptx_target(std::string_view text) {
  for (const std::string_view line : split(text, "\n")) {
    const std::vector<std::string_view> words = split(line, " \t\r,");
    const auto target = std::ranges::find(words, ".target");
    if (target == words.end() || target + 1 == words.end()) continue;
    if (target[1].starts_with("sm_") && target[1].find_first_of("0123456789") == 3)
      return std::string(target[1]);
  }
  throw LoadError(text.find(".version") == text.npos ? cudaErrorInvalidKernelImage : cudaErrorInvalidPtx,
                  "the program's GPU code is not a fatbin, a cubin or PTX with a .target");
}

}  // namespace

std::string_view image_bytes(const void* start) {
  const auto* bytes = static_cast<const char*>(start);
  if (has_magic(start, kWrapperMagic)) return image_bytes(header_at<FatbinWrapper>(start).fatbin);
  if (has_magic(start, kFatbinMagic)) {
    const auto header = header_at<FatbinHeader>(start);
    return {bytes, header.header_size + header.payload_size};
  }
  if (!has_magic(start, ELFMAG)) return bytes;
  // A cubin ends with its two tables.
  const auto header = header_at<Elf64_Ehdr>(start);
  return {bytes, std::max(header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize,
                          header.e_phoff + std::size_t{header.e_phnum} * header.e_phentsize)};
}

std::string read_code_file(const char* path) {
  try {
    return read_file(path, isa::Cubin::kMaxBytes);
  } catch (const InputError&) {
    throw CudaError{cudaErrorFileNotFound};
  }
}

std::vector<const void*> linked_parts(const void* start) {
  std::vector<const void*> parts;
  if (!has_magic(start, kWrapperMagic)) return parts;
  const auto wrapper = header_at<FatbinWrapper>(start);
  if (wrapper.version != FatbinWrapper::kLinkedVersion) return parts;
  for (const void* const* part = wrapper.linked_from; *part != nullptr; ++part) parts.push_back(*part);
  return parts;
}

std::vector<CodeImage> unpack(std::string_view bytes, const fs::path& folder) {
  const bool is_fatbin = bytes.starts_with(kFatbinMagic), is_cubin = bytes.starts_with(ELFMAG);
  const fs::path file = folder / (is_fatbin ? "code" : is_cubin ? "code.cubin" : "code.ptx");
  if (!is_fatbin && !is_cubin) bytes = bytes.substr(0, bytes.find('\0'));
  fs::create_directories(folder);
  write_file(file, bytes);
  if (is_fatbin) return unpack_fatbin(file);
  return {{file, !is_cubin, is_cubin ? fmt::format("sm_{}", cubin_architecture(file)) : ptx_target(bytes)}};
}

void run_tool(std::string_view tool, std::vector<std::string> arguments, const fs::path& folder,
              cudaError_t failure) {
  arguments.insert(arguments.begin(), tracing::find_tool(tool));
  const ProcessResult result = run_process(arguments, {.environment = {{"LD_PRELOAD", ""}, {"LD_AUDIT", ""}},
                                                       .directory = folder,
                                                       .capture_output = true,
                                                       .capture_errors = true});
  if (result.succeeded()) return;
  throw LoadError(failure, fmt::format("cannot load the program's GPU code: {} {}: {}", tool, result.ending(),
                                       fmt::join(split(result.errors, "\n"), "; ")));
}

}  // namespace warpsim::runtime
