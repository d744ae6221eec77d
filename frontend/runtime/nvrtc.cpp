#include "frontend/runtime/nvrtc.hpp"

#include <dlfcn.h>

#include <array>
#include <memory>

#include "frontend/tracing/last_words.hpp"
#include "frontend/tracing/toolkit.hpp"
#include "sim/isa/architectures.hpp"
#include "sim/support/error.hpp"

namespace warpsim::runtime {
namespace {

/// Building warpsim needs neither the library nor its header, so the arguments must have the exact types.
template <class... Arguments>
bool call_nvrtc(const char* name, Arguments... arguments) {
  static void* const library = dlopen(tracing::find_nvrtc().c_str(), RTLD_NOW);
  void* const function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr)
    throw InputError("the substitutes for NVIDIA's libraries need NVRTC 13; `warpsim setup` fetches it");
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

std::string nvrtc_output(void* program, const std::string& getter) {
  std::size_t bytes = 0;
  call_nvrtc((getter + "Size").c_str(), program, &bytes);
  std::string output(bytes, '\0');
  call_nvrtc(getter.c_str(), program, output.data());
  return output;
}

}  // namespace

std::string compile_with_nvrtc(const std::string& source, const std::filesystem::path& headers,
                               unsigned architecture) {
  void* program = nullptr;
  call_nvrtc("nvrtcCreateProgram", &program, source.c_str(), "substitute.cu", 0, nullptr, nullptr);
  const auto destroy = [](void** created) { call_nvrtc("nvrtcDestroyProgram", created); };
  const std::unique_ptr<void*, decltype(destroy)> owner(&program, destroy);

  const std::string include = "-I" + headers.string(),
                    target = fmt::format("-arch=sm_{}{}", architecture,
                                         isa::architecture(architecture).has_specific_target ? "a" : "");
  // Its own cache would ask the driver for undocumented calls.
  const std::array options{target.c_str(),    include.c_str(), "-std=c++20",
                           "-default-device", "-lineinfo",     "--no-cache"};
  if (!call_nvrtc("nvrtcCompileProgram", program, int{options.size()}, options.data())) {
    throw InputError("NVRTC cannot compile a substitute for a library's kernel{}",
                     tracing::last_words(nvrtc_output(program, "nvrtcGetProgramLog")));
  }
  return nvrtc_output(program, "nvrtcGetCUBIN");
}

}  // namespace warpsim::runtime
