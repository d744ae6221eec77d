// Loads the program's code into the device, each part when it is first used.
#pragma once

#include <optional>
#include <unordered_map>

#include "frontend/runtime/cuda.hpp"
#include "frontend/runtime/registry.hpp"
#include "sim/config/config.hpp"
#include "sim/emulator/device.hpp"
#include "sim/gpu/occupancy.hpp"

namespace warpsim::runtime {

/// What a block may use unless its kernel opts in to more.
inline constexpr std::uint64_t kDefaultSharedLimit = 48 << 10;
inline constexpr unsigned kMaxRegistersPerBlock = 64 << 10;

inline cudaFuncCache checked(cudaFuncCache preference) {
  require(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual);
  return preference;
}

/// A kernel, with the attributes that the program has set on it.
struct Function {
  Library* library = nullptr;
  emulator::FunctionId id = 0;
  emulator::FunctionInfo info;
  unsigned virtual_architecture = 0;
  std::uint64_t max_dynamic_shared_bytes = 0;
  int carveout_percent = cudaSharedmemCarveoutDefault;
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;
  std::optional<trace::Dim3> cluster;  // that every launch must have
  bool allows_large_clusters = false;
  std::optional<std::uint32_t> traced_as;  // its number in the trace, once launched
};

class Modules {
 public:
  Modules(const config::Config& gpu, emulator::Device& device) : gpu_(gpu), device_(device) {}

  Function& function(const void* host_address);
  /// The host address of the kernel that a library's code names by `handle`.
  const void* kernel_at(Library& library, std::uint64_t handle);
  gpu::BlockNeeds needs(const Function& function, unsigned threads, std::uint64_t dynamic_shared_bytes) const;
  emulator::MemoryRange variable(const void* host_address);
  /// The library's code on the device. If none fits the GPU, the error names `user`.
  emulator::ModuleId load(Library& library, std::string_view user);
  void bind_managed_variables(Library& library);
  /// Later uses find the variables at their first values, and the kernels' attributes at their defaults.
  void reset();

  cudaFuncCache cache_preference = cudaFuncCachePreferNone;  // for kernels that have none of their own

 private:
  emulator::MemoryRange find_variable(const Symbol& symbol);

  const config::Config& gpu_;
  emulator::Device& device_;
  std::unordered_map<const Library*, emulator::ModuleId> loaded_;
  std::unordered_map<const void*, Function> functions_;
  std::unordered_map<std::uint64_t, const void*> kernels_by_handle_;
  std::unordered_map<emulator::DeviceAddress, emulator::MemoryRange> managed_variables_;
};

}  // namespace warpsim::runtime
