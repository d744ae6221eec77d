#include "frontend/runtime/unsupported.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>
#include <string>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/report.hpp"

namespace warpsim::runtime {
namespace {

/// A symbol's name as it is written in source.
std::string_view call_name(std::string_view symbol) { return symbol.substr(0, symbol.find('_', 2)); }

std::string file_holding(const void* code) {
  Dl_info object{};
  if (dladdr(code, &object) == 0 || object.dli_fname == nullptr) return "the program";
  return std::filesystem::path(object.dli_fname).filename();
}

bool is_nvidia_library(std::string_view file) {
  for (const std::string_view prefix : {"libcublas", "libcudnn", "libcufft", "libcurand", "libcusolver",
                                        "libcusparse", "libcutensor", "libnccl", "libnpp", "libnv"}) {
    if (file.starts_with(prefix)) return true;
  }
  return false;
}

std::string explain_driver_call(std::string_view call, const std::string& caller) {
  if (is_nvidia_library(caller)) {
    return fmt::format(
        "the program uses {}, whose kernels go straight to the CUDA driver, where the stand-in runtime "
        "cannot see them; `warpsim capture` records them on a GPU",
        caller);
  }
  if (caller.starts_with("libcudart")) {
    return fmt::format("the program uses {}; only programs built with CUDA 13 can be traced", caller);
  }
  // A CUDA runtime starts by looking up the driver's functions.
  if (call == "cuGetProcAddress") {
    return fmt::format(
        "{} has the static CUDA runtime, which cannot be traced; link it with nvcc -cudart shared, "
        "or build it with NVCC_APPEND_FLAGS='-cudart shared' set, or record it on a GPU with `warpsim "
        "capture`",
        caller);
  }
  return fmt::format("{} calls {}, but of the CUDA driver API only tensor maps are supported", caller, call);
}

[[noreturn]] void refuse(std::string_view message) {
  shut_out_other_threads();
  stop(Note::Refusal, message);
}

}  // namespace
}  // namespace warpsim::runtime

using namespace warpsim::runtime;

void warpsim_refuse_runtime_call(const char* name) {
  refuse(fmt::format("the program calls {}, which is not supported", call_name(name)));
}

void warpsim_refuse_driver_call(const char* name, const void* caller) {
  refuse(explain_driver_call(call_name(name), file_holding(caller)));
}
