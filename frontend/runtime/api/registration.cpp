// The calls that nvcc's generated code makes as a program starts.
#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/registry.hpp"

using namespace warpsim::runtime;

namespace {

Library& fatbin(void** handle) { return *reinterpret_cast<Library*>(handle); }

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#pragma GCC visibility push(default)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  Library* added = nullptr;
  api_without_driver([&] { added = &registry().libraries.emplace_back(wrapper); });
  return reinterpret_cast<void**>(added);
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

// What was loaded stays, for destructors that launch kernels.
void __cudaUnregisterFatBinary(void** /*handle*/) {}

void __cudaRegisterFunction(void** handle, const char* host_address, char* /*device_address*/,
                            const char* name, int /*thread_limit*/, uint3* /*thread*/, uint3* /*block*/,
                            dim3* /*block_size*/, dim3* /*grid_size*/, int* /*warp_size*/) {
  api_without_driver([&] { registry().functions[host_address] = {&fatbin(handle), name}; });
}

void __cudaRegisterVar(void** handle, char* host_address, char* /*device_address*/, const char* name,
                       int /*external*/, size_t /*size*/, int /*constant*/, int /*global*/) {
  api_without_driver([&] { registry().variables[host_address] = {&fatbin(handle), name}; });
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char* /*device_address*/, const char* name,
                              int /*external*/, size_t /*size*/, int /*constant*/, int /*global*/) {
  api_without_driver([&] { fatbin(handle).managed_variables.push_back({host_pointer, name}); });
}

/// Called before host code first touches a managed variable.
char __cudaInitModule(void** handle) {
  return static_cast<char>(api([&] { context().modules.bind_managed_variables(fatbin(handle)); }) ==
                           cudaSuccess);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)
