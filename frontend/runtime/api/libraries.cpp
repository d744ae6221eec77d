// Code that the program loads itself, and the handles of kernels.
#include <algorithm>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"

using namespace warpsim;
using namespace warpsim::runtime;

namespace {

Library& loaded_library(cudaLibrary_t handle) {
  Library& library = Library::from(handle);
  require(!library.is_unloaded, cudaErrorInvalidResourceHandle);
  return library;
}

emulator::ModuleId module_of(cudaLibrary_t handle) {
  return context().modules.load(loaded_library(handle), "a library");
}

cudaLibrary_t load_library(std::string_view image, std::string_view name, const JitOptions& options) {
  cudaLibrary_t library = nullptr;
  options.report(
      [&] { library = registry().libraries.emplace_back(compile(image, name, options)).handle(); });
  return library;
}

cudaKernel_t kernel_handle(cudaLibrary_t handle, const std::string& name) {
  return static_cast<cudaKernel_t>(const_cast<void*>(register_kernel(loaded_library(handle), name)));
}

}  // namespace

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption* options,
                                void** values, unsigned count, cudaLibraryOption* /*hints*/,
                                void** /*hint_values*/, unsigned /*hint_count*/) {
  return api([&] {
    require(library != nullptr && image != nullptr);
    *library = load_library(image_bytes(image), "an image that the program loads", {options, values, count});
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path, cudaJitOption* options,
                                    void** values, unsigned count, cudaLibraryOption* /*hints*/,
                                    void** /*hint_values*/, unsigned /*hint_count*/) {
  return api([&] {
    require(library != nullptr && path != nullptr);
    *library = load_library(read_code_file(path), path, {options, values, count});
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t handle) {
  return api([&] {
    Library& library = loaded_library(handle);
    for (const std::string& name : library.kernels) registry().functions.erase(&name);
    library.is_unloaded = true;
  });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return api([&] {
    require(context().device.find_function(module_of(library), &deref(name)).has_value(),
            cudaErrorSymbolNotFound);
    deref(kernel) = kernel_handle(library, name);
  });
}

cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
  return api([&] { deref(count) = context().device.kernel_symbols(module_of(library)).size(); });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned room, cudaLibrary_t library) {
  return api([&] {
    require(kernels != nullptr);
    const std::vector<std::string> names = context().device.kernel_symbols(module_of(library));
    for (std::size_t index = 0; index < std::min<std::size_t>(room, names.size()); ++index)
      kernels[index] = kernel_handle(library, names[index]);
  });
}

cudaError_t cudaLibraryGetGlobal(void** pointer, size_t* size, cudaLibrary_t library, const char* name) {
  return api([&] {
    require(pointer != nullptr || size != nullptr);
    require(!context().device.find_function(module_of(library), &deref(name)));
    const auto variable = context().device.find_variable(module_of(library), name);
    if (!variable) throw CudaError{cudaErrorSymbolNotFound};
    set_if_wanted(pointer, to_pointer(variable->address));
    set_if_wanted(size, variable->size);
  });
}

cudaError_t cudaLibraryGetManaged(void** pointer, size_t* size, cudaLibrary_t library, const char* name) {
  return cudaLibraryGetGlobal(pointer, size, library, name);
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value,
                                            int device) {
  return api([&] {
    require_device(device);
    check(cudaFuncSetAttribute(kernel, attribute, value));
  });
}

// A kernel's handle is the host address that stands for it, so either serves wherever a function is asked
// for.
cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return api([&] { deref(kernel) = static_cast<cudaKernel_t>(const_cast<void*>(function)); });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* handle, const void* function) {
  return api([&] {
    context().modules.function(function);
    deref(handle) = static_cast<cudaFunction_t>(const_cast<void*>(function));
  });
}
