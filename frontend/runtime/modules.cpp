#include "frontend/runtime/modules.hpp"

#include <algorithm>
#include <cstdlib>

#include "frontend/runtime/context.hpp"
#include "sim/support/demangle.hpp"
#include "sim/support/error.hpp"
#include "sim/trace/cache_preference.hpp"

namespace warpsim::runtime {

emulator::ModuleId Modules::load(Library& library, std::string_view user) {
  if (const auto found = loaded_.find(&library); found != loaded_.end()) return found->second;
  if (library.code.cubin.empty()) library.code = compile_registered(library.wrapper, user);
  const emulator::ModuleId id = device_.load_module(library.code.cubin);
  if (const auto variables = device_.managed_variables(id)) context().memory.managed.add(*variables, true);
  return loaded_[&library] = id;
}

Function& Modules::function(const void* host_address) {
  const auto symbol = registry().functions.find(host_address);
  require(symbol != registry().functions.end(),
          host_address == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle);
  // A library may have been unloaded, and another loaded at its address.
  const auto known = functions_.find(host_address);
  if (known != functions_.end() && known->second.library == symbol->second.library) return known->second;

  Library& library = *symbol->second.library;
  const auto id = device_.find_function(load(library, demangle(symbol->second.name)), symbol->second.name);
  if (!id)
    throw InputError("{} is missing from the code for sm_{}", demangle(symbol->second.name),
                     gpu_.architecture);
  const emulator::FunctionInfo& info = device_.info(*id);
  const std::uint64_t limit = std::min(kDefaultSharedLimit, gpu_.sm.shared.max_per_block());
  return functions_[host_address] = {
             .library = &library,
             .id = *id,
             .info = info,
             .virtual_architecture = library.code.virtual_architecture,
             .max_dynamic_shared_bytes = limit - std::min<std::uint64_t>(limit, info.static_shared_bytes),
             .cluster = info.cluster};
}

const void* Modules::kernel_at(Library& library, std::uint64_t handle) {
  const void*& address = kernels_by_handle_[handle];
  if (address != nullptr) return address;
  const std::optional<std::string> name = device_.kernel_at(loaded_.at(&library), handle);
  if (!name) throw CudaError{cudaErrorInvalidDeviceFunction};
  // The program may have set attributes under the address that it knows.
  const auto known = std::ranges::find_if(registry().functions, [&](const auto& entry) {
    return entry.second.library == &library && entry.second.name == *name;
  });
  return address = known != registry().functions.end() ? known->first : register_kernel(library, *name);
}

gpu::BlockNeeds Modules::needs(const Function& function, unsigned threads,
                               std::uint64_t dynamic_shared_bytes) const {
  return {.threads = threads,
          .registers = function.info.registers,
          .barriers = function.info.barriers,
          .shared_bytes = function.info.static_shared_bytes + dynamic_shared_bytes,
          .carveout_percent = trace::preferred_carveout(function.carveout_percent,
                                                        {function.cache_preference, cache_preference})};
}

emulator::MemoryRange Modules::find_variable(const Symbol& symbol) {
  const auto range = device_.find_variable(load(*symbol.library, demangle(symbol.name)), symbol.name);
  if (!range) throw CudaError{cudaErrorInvalidSymbol};
  return *range;
}

emulator::MemoryRange Modules::variable(const void* host_address) {
  if (const auto managed = managed_variables_.find(to_address(host_address));
      managed != managed_variables_.end())
    return managed->second;
  const auto symbol = registry().variables.find(host_address);
  require(symbol != registry().variables.end(), cudaErrorInvalidSymbol);
  return find_variable(symbol->second);
}

void Modules::bind_managed_variables(Library& library) {
  for (const ManagedVariable& variable : library.managed_variables) {
    const emulator::MemoryRange range = find_variable({&library, variable.name});
    *variable.host_pointer = to_pointer(range.address);
    managed_variables_[range.address] = range;
  }
}

void Modules::reset() {
  const auto was_loaded = std::exchange(loaded_, {});
  functions_.clear();
  device_.reset_heap();
  managed_variables_.clear();
  for (Library& library : registry().libraries) {
    if (was_loaded.contains(&library)) bind_managed_variables(library);
  }
}

}  // namespace warpsim::runtime
