#include "frontend/runtime/jit.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "frontend/runtime/context.hpp"
#include "frontend/runtime/report.hpp"
#include "sim/isa/architectures.hpp"
#include "sim/isa/cubin.hpp"
#include "sim/support/files.hpp"

namespace warpsim::runtime {
namespace {
namespace fs = std::filesystem;

unsigned gpu_architecture() { return context().gpu.architecture; }

fs::path new_folder() {
  static unsigned count = 0;
  return process_folder().path() / fmt::format("module-{}", count++);
}

bool runs(const CodeImage& image) {
  if (image.is_specific()) return image.architecture() == gpu_architecture();
  return image.is_ptx ? image.architecture() <= gpu_architecture()
                      : isa::is_binary_compatible(image.architecture(), gpu_architecture());
}

CodeImage choose(const std::vector<CodeImage>& images, std::string_view user) {
  const auto preference = [](const CodeImage& image) {
    return std::tuple(runs(image), !image.is_ptx, image.architecture(), image.is_specific());
  };
  const auto best = std::ranges::max_element(images, {}, preference);
  if (best != images.end() && runs(*best)) return *best;
  std::set<std::string> targets;
  for (const CodeImage& image : images)
    targets.insert(image.is_ptx ? "PTX for " + image.target : image.target);
  const bool is_lone_ptx = images.size() == 1 && images.front().is_ptx;
  throw LoadError(
      is_lone_ptx ? cudaErrorInvalidPtx : cudaErrorNoKernelImageForDevice,
      fmt::format("{0} has no code that runs on sm_{1} (it has: {2}); build it with -arch=sm_{1}, "
                  "or pick another --gpu",
                  user, gpu_architecture(), fmt::join(targets, ", ")));
}

/// Libraries such as CUB choose their tuning by it. The note that holds it is the only one of its owner and
/// type.
unsigned virtual_architecture(const CodeImage& cubin) {
  using namespace std::string_view_literals;
  constexpr std::string_view kNoteStart = "\xe8\x03\0\0NVIDIA Corp\0\x02\0"sv;
  const std::string bytes = read_file(cubin.path, isa::Cubin::kMaxBytes);
  const std::size_t note = bytes.find(kNoteStart);
  if (note == std::string::npos) return cubin.architecture();
  return static_cast<unsigned char>(bytes[note + kNoteStart.size()]);
}

MachineCode assemble(const CodeImage& image, std::vector<std::string> flags) {
  if (!image.is_ptx) return {image.path, virtual_architecture(image)};
  const fs::path cubin = image.path.parent_path() / "assembled.cubin";
  const std::string target = image.is_specific() ? image.target : fmt::format("sm_{}", gpu_architecture());
  flags.insert(flags.end(), {"-arch=" + target, "-lineinfo", image.path.filename(), "-o", cubin.filename()});
  run_tool("ptxas", flags, cubin.parent_path(), cudaErrorInvalidPtx);
  return {cubin, image.architecture()};
}

}  // namespace

JitOptions::JitOptions(const cudaJitOption* options, void** values, unsigned count) {
  // The driver API has these too, and the same numbers for the rest.
  constexpr int kTargetFromContext = 8, kTarget = 9, kFastCompile = 16, kSplitCompile = 34;
  require(count == 0 || (options != nullptr && values != nullptr));
  for (unsigned index = 0; index < count; ++index) {
    void*& value = values[index];
    const auto number = static_cast<unsigned>(to_address(value));
    const auto pass = [&](std::string_view flag) {
      ptxas_flags_.push_back(fmt::format("{}={}", flag, number));
    };
    switch (static_cast<int>(options[index])) {
      case cudaJitMaxRegisters: pass("--maxrregcount"); break;
      case cudaJitThreadsPerBlock:
      case cudaJitMaxThreadsPerBlock: pass("--maxntid"); break;
      case cudaJitMinCtaPerSm: pass("--minnctapersm"); break;
      case cudaJitOptimizationLevel: ptxas_flags_.push_back(fmt::format("-O{}", std::min(number, 3U))); break;
      case cudaJitGenerateDebugInfo:
        if (number != 0) ptxas_flags_.insert(ptxas_flags_.end(), {"-g", "-O0"});
        break;
      case cudaJitOverrideDirectiveValues:
        if (number != 0) ptxas_flags_.emplace_back("--override-directive-values");
        break;
      case cudaJitCacheMode:
        if (number != cudaJitCacheOptionNone)
          ptxas_flags_.emplace_back(number == cudaJitCacheOptionCG ? "-dlcm=cg" : "-dlcm=ca");
        break;
      case cudaJitWallTime: value = nullptr; break;  // warpsim's time is not the program's
      case cudaJitInfoLogBuffer: info_.text = static_cast<char*>(value); break;
      case cudaJitErrorLogBuffer: errors_.text = static_cast<char*>(value); break;
      case cudaJitInfoLogBufferSizeBytes: info_ = {info_.text, &value, number}; break;
      case cudaJitErrorLogBufferSizeBytes: errors_ = {errors_.text, &value, number}; break;
      // These leave the instructions as they are.
      case cudaJitFallbackStrategy:
      case cudaJitLogVerbose:
      case cudaJitGenerateLineInfo:
      case cudaJitPositionIndependentCode:
      case kTargetFromContext:
      case kTarget:
      case kFastCompile:
      case kSplitCompile: break;
      default: throw InputError("the JIT option {} is not supported", static_cast<int>(options[index]));
    }
  }
}

void JitOptions::Log::write(std::string_view message) const {
  if (text == nullptr || room == 0) return;
  const std::size_t length = message.copy(text, room - 1);
  text[length] = '\0';
  *size = to_pointer(length);
}

void JitOptions::report(const std::function<void()>& load) const {
  info_.write("");
  try {
    load();
    errors_.write("");
  } catch (const LoadError& error) {
    errors_.write(error.what());
    warn_once(error.what());
    throw CudaError{error.code};
  }
}

MachineCode compile(std::string_view image, std::string_view user, const JitOptions& options) {
  return assemble(choose(unpack(image, new_folder()), user), options.ptxas_flags());
}

MachineCode compile_registered(const void* wrapper, std::string_view user) {
  const std::vector<CodeImage> images = unpack(image_bytes(wrapper), new_folder());
  const std::vector<const void*> parts = linked_parts(wrapper);
  if (parts.empty() || std::ranges::any_of(images, runs)) return assemble(choose(images, user), {});
  Linker linker;
  for (const void* part : parts) linker.add(image_bytes(part), user);
  return linker.link();
}

Linker::Linker() : folder_(new_folder()), virtual_architecture_(gpu_architecture()) {
  fs::create_directories(folder_);
}

void Linker::add(std::string_view image, std::string_view user, const JitOptions& options) {
  std::vector<std::string> flags = options.ptxas_flags();
  flags.emplace_back("--compile-only");
  const MachineCode part = assemble(choose(unpack(image, new_folder()), user), flags);
  inputs_.push_back(part.cubin.lexically_relative(folder_));
  virtual_architecture_ = std::min(virtual_architecture_, part.virtual_architecture);
}

void Linker::add_host_file(std::string_view bytes, std::string_view extension) {
  write_file(folder_ / inputs_.emplace_back(fmt::format("{}{}", inputs_.size(), extension)), bytes);
}

MachineCode Linker::link() {
  const fs::path cubin = folder_ / "linked.cubin";
  std::vector<std::string> arguments{fmt::format("-arch=sm_{}", gpu_architecture()), "-o", cubin.filename()};
  arguments.insert(arguments.end(), inputs_.begin(), inputs_.end());
  run_tool("nvlink", arguments, folder_, cudaErrorUnknown);
  return {cubin, virtual_architecture_};
}

}  // namespace warpsim::runtime
