#pragma once

#include <cuda.h>

#include <span>
#include <string>

#include "frontend/injection/modules.hpp"
#include "sim/capture/journal.hpp"

namespace warpsim::injection {

/// The arguments of any of the driver's calls that launch a kernel. Its pointers last as long as that call.
struct LaunchCall {
  CUfunction handle = nullptr;
  trace::Launch shape;
  CUstream stream = nullptr;
  void** arguments = nullptr;
  void** extra = nullptr;
  std::span<const CUlaunchAttribute> attributes;

  /// Whether it is a programmatic dependent launch.
  bool may_overlap_previous() const;
};

/// Of a CUlaunchConfig, a graph's kernel node, or the arguments of cuLaunchKernel.
template <class Arguments>
trace::Launch shape_of(const Arguments& call) {
  return {.grid = {call.gridDimX, call.gridDimY, call.gridDimZ},
          .block = {call.blockDimX, call.blockDimY, call.blockDimZ},
          .dynamic_shared_bytes = call.sharedMemBytes};
}

/// Fills in the card, the shape and the resident blocks.
void describe(const LaunchCall& call, CUfunction function, CUfunc_cache preference, capture::Launch& launch);

/// The bytes that the kernel finds in its constant bank. Throws InputError.
std::string pack_parameters(const LaunchCall& call, const isa::Cubin& cubin, const std::string& symbol);

}  // namespace warpsim::injection
