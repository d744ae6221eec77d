// Finding the cubin of a launched kernel. CUPTI gives each cubin as it is loaded, but not the module's
// handle, and a name does not settle it: Triton gives all variants of a kernel the same one.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "sim/capture/journal.hpp"
#include "sim/isa/cubin.hpp"

namespace warpsim::injection {

struct Module {
  CUcontext context = nullptr;
  std::string image;
  CUmodule handle = nullptr;  // null until a call has shown it

  // Filled in when one of its kernels is first captured.
  std::unique_ptr<const isa::Cubin> cubin;
  std::vector<capture::Variable> variables;
  std::optional<capture::ChunkId> stored_image;
};

struct LoadedKernel {
  CUfunction function = nullptr;
  std::shared_ptr<Module> module;
};

/// Any thread may call, but only one at a time may `load`.
class Modules {
 public:
  void add(std::uint32_t id, CUcontext context, std::string image);
  void remove(std::uint32_t id);
  /// Says that the module `id` has this handle.
  void name(std::uint32_t id, CUmodule handle);

  /// Has the driver load a CUfunction or CUkernel now, rather than during its launch. Throws InputError.
  LoadedKernel load(CUfunction handle, const std::string& symbol);

 private:
  std::shared_ptr<Module> find(CUmodule handle, const std::string& symbol);

  std::mutex mutex_;
  std::map<std::uint32_t, std::shared_ptr<Module>> by_id_;
};

}  // namespace warpsim::injection
