#include "frontend/runtime/fatbin.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "frontend/tracing/toolkit.hpp"
#include "sim/isa/architectures.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/process.hpp"
#include "sim/support/text.hpp"

namespace warpsim::runtime {
namespace {
namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxCubinBytes = std::uintmax_t{1} << 31;

struct FatbinHeader {
  static constexpr std::uint32_t kMagic = 0xba55ed50;
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t payload_size;
};

struct FatbinWrapper {
  static constexpr std::uint32_t kMagic = 0x466243b1;
  static constexpr std::uint32_t kLinkedVersion = 2;
  std::uint32_t magic;
  std::uint32_t version;
  const FatbinHeader* fatbin;
  const FatbinHeader* const* linked_from;  // with -rdc: the translation units, ending in null
};

struct Image {
  fs::path path;
  bool is_ptx = false;
  std::string target;  // such as sm_90a
  unsigned architecture = 0;
  bool is_specific = false;  // for that very architecture alone

  bool runs_on(unsigned gpu) const {
    if (is_specific) return architecture == gpu;
    return is_ptx ? architecture <= gpu : isa::is_binary_compatible(architecture, gpu);
  }
  auto preference() const { return std::tuple(!is_ptx, architecture, is_specific); }
};

void run_tool(std::string_view tool, std::vector<std::string> arguments, const fs::path& folder) {
  arguments.insert(arguments.begin(), tracing::find_tool(tool));
  const ProcessResult result = run_process(arguments, {.environment = {{"LD_PRELOAD", ""}},
                                                       .directory = folder,
                                                       .capture_output = true,
                                                       .capture_errors = true});
  if (!result.succeeded()) {
    throw InputError("cannot load the program's GPU code: {} {}: {}", tool, result.ending(),
                     fmt::join(split(result.errors, "\n"), "; "));
  }
}

std::vector<Image> unpack(const FatbinHeader& fatbin, const fs::path& folder) {
  if (fatbin.magic != FatbinHeader::kMagic) throw InputError("the program's GPU code is not a fatbin");
  fs::create_directories(folder);
  write_file(folder / "code",
             {reinterpret_cast<const char*>(&fatbin), fatbin.header_size + fatbin.payload_size});
  run_tool("cuobjdump", {"-xelf", "all", "-xptx", "all", "code"}, folder);

  std::vector<Image> images;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    // cuobjdump names them like code.1.sm_90a.cubin.
    const std::string target = entry.path().stem().extension();
    if (!target.starts_with(".sm_")) continue;
    images.push_back({.path = entry.path(),
                      .is_ptx = entry.path().extension() == ".ptx",
                      .target = target.substr(1),
                      .architecture = static_cast<unsigned>(std::stoul(target.substr(4))),
                      .is_specific = target.ends_with('a')});
  }
  return images;
}

std::optional<Image> choose(std::vector<Image> images, unsigned architecture) {
  std::erase_if(images, [&](const Image& image) { return !image.runs_on(architecture); });
  if (images.empty()) return std::nullopt;
  return std::ranges::max(images, {}, &Image::preference);
}

[[noreturn]] void refuse(const std::vector<Image>& images, unsigned architecture, std::string_view user) {
  std::set<std::string> targets;
  for (const Image& image : images) targets.insert(image.is_ptx ? "PTX for " + image.target : image.target);
  throw InputError(
      "{0} has no code that runs on sm_{1} (it has: {2}); build it with -arch=sm_{1}, or pick another --gpu",
      user, architecture, fmt::join(targets, ", "));
}

/// Libraries such as CUB choose their tuning by it. The note that holds it is the only one of its owner and
/// type.
unsigned virtual_architecture(const Image& image) {
  if (image.is_ptx) return image.architecture;
  using namespace std::string_view_literals;
  constexpr std::string_view kNoteStart = "\xe8\x03\0\0NVIDIA Corp\0\x02\0"sv;
  const std::string bytes = read_file(image.path, kMaxCubinBytes);
  const std::size_t note = bytes.find(kNoteStart);
  if (note == std::string::npos) return image.architecture;
  return static_cast<unsigned char>(bytes[note + kNoteStart.size()]);
}

Cubin assemble(const Image& image, unsigned architecture, bool relocatable) {
  if (!image.is_ptx) return {image.path, virtual_architecture(image)};
  const fs::path cubin = image.path.parent_path() / "assembled.cubin";
  const std::string target = image.is_specific ? image.target : fmt::format("sm_{}", architecture);
  std::vector<std::string> arguments{"-arch=" + target, "-lineinfo", image.path.filename(), "-o",
                                     cubin.filename()};
  if (relocatable) arguments.emplace_back("--compile-only");
  run_tool("ptxas", arguments, cubin.parent_path());
  return {cubin, image.architecture};
}

/// Separately compiled code that was linked for another GPU is linked again from its parts.
Cubin relink(const FatbinHeader* const* parts, unsigned architecture, const fs::path& folder,
             std::string_view user) {
  Cubin linked{folder / "linked.cubin", architecture};
  std::vector<std::string> arguments{fmt::format("-arch=sm_{}", architecture), "-o", linked.path.filename()};
  for (unsigned part = 0; parts[part] != nullptr; ++part) {
    const std::vector<Image> images = unpack(*parts[part], folder / std::to_string(part));
    const std::optional<Image> image = choose(images, architecture);
    if (!image) refuse(images, architecture, user);
    const Cubin cubin = assemble(*image, architecture, true);
    arguments.push_back(cubin.path.lexically_relative(folder));
    linked.virtual_architecture = std::min(linked.virtual_architecture, cubin.virtual_architecture);
  }
  run_tool("nvlink", arguments, folder);
  return linked;
}

}  // namespace

Cubin prepare_cubin(const void* wrapper, unsigned architecture, const fs::path& folder,
                    std::string_view user) {
  const auto& code = *static_cast<const FatbinWrapper*>(wrapper);
  if (code.magic != FatbinWrapper::kMagic) throw InputError("the program's GPU code is not a fatbin");
  const std::vector<Image> images = unpack(*code.fatbin, folder);
  if (const std::optional<Image> image = choose(images, architecture))
    return assemble(*image, architecture, false);
  if (code.version == FatbinWrapper::kLinkedVersion)
    return relink(code.linked_from, architecture, folder, user);
  refuse(images, architecture, user);
}

}  // namespace warpsim::runtime
