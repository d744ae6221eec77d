// Loading and linking code. A module is one of the runtime's libraries.
#include <string>

#include "frontend/driver/call.hpp"
#include "frontend/runtime/context.hpp"
#include "sim/isa/cubin.hpp"
#include "sim/support/files.hpp"

using namespace warpsim;
using namespace warpsim::driver;

namespace {

runtime::JitOptions jit_options(unsigned count, CUjit_option* options, void** values) {
  return {respell<cudaJitOption*>(options), values, count};
}

struct Link : runtime::HasHandle<Link, CUlinkState, cudaErrorInvalidResourceHandle> {
  explicit Link(runtime::JitOptions chosen) : options(std::move(chosen)) {}

  void add(CUjitInputType type, std::string_view bytes, const char* name, const runtime::JitOptions& own) {
    if (type == CU_JIT_INPUT_NVVM) throw InputError("linking NVVM IR in the driver is not supported");
    require(type < CU_JIT_NUM_INPUT_TYPES);
    if (type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY)
      return linker.add_host_file(bytes, type == CU_JIT_INPUT_OBJECT ? ".o" : ".a");
    options.report([&] {
      linker.add(bytes, name != nullptr ? name : "an image that the program links",
                 own.ptxas_flags().empty() ? options : own);
    });
  }

  runtime::JitOptions options;
  runtime::Linker linker;
  std::string cubin;
};

cudaLibrary_t library_of(const void* function) {
  const auto found = runtime::registry().functions.find(function);
  require(found != runtime::registry().functions.end(), cudaErrorInvalidResourceHandle);
  return found->second.library->handle();
}

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return forward(cudaLibraryLoadFromFile, module, path, nullptr, nullptr, 0U, nullptr, nullptr, 0U);
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options,
                            void** values) {
  return forward(cudaLibraryLoadData, module, image, options, values, count, nullptr, nullptr, 0U);
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return driver_call(Needs::Init, [&] { deref(mode) = CU_MODULE_LAZY_LOADING; });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return driver_call([&] { deref(module) = respell<CUmodule>(runtime::Library::from(library).handle()); });
}

CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  return driver_call(Needs::Init, [&] { deref(library) = library_of(kernel); });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return driver_call([&] { deref(module) = respell<CUmodule>(library_of(function)); });
}

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* link) {
  return driver_call([&] { runtime::create<Link>(link, jit_options(count, options, values)); });
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void* data, size_t size, const char* name,
                       unsigned count, CUjit_option* options, void** values) {
  return driver_call(Needs::Init, [&] {
    require(data != nullptr);
    // The driver reads a fatbin's length from its header.
    const std::string_view bytes = type == CU_JIT_INPUT_FATBINARY
                                       ? runtime::image_bytes(data)
                                       : std::string_view(static_cast<const char*>(data), size);
    Link::from(link).add(type, bytes, name, jit_options(count, options, values));
  });
}

CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char* path, unsigned count,
                       CUjit_option* options, void** values) {
  return driver_call(Needs::Init, [&] {
    Link::from(link).add(type, runtime::read_code_file(&deref(path)), path,
                         jit_options(count, options, values));
  });
}

CUresult cuLinkComplete(CUlinkState handle, void** cubin, size_t* size) {
  return driver_call(Needs::Init, [&] {
    Link& link = Link::from(handle);
    link.options.report([&] { link.cubin = read_file(link.linker.link().cubin, isa::Cubin::kMaxBytes); });
    set_if_wanted(cubin, link.cubin.data());
    set_if_wanted(size, link.cubin.size());
  });
}

CUresult cuLinkDestroy(CUlinkState link) {
  return driver_call(Needs::Init, [&] { delete &Link::from(link); });
}
