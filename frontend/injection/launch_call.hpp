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
};

/// Fills in the card, the shape and the resident blocks.
void describe(const LaunchCall& call, CUfunction function, CUfunc_cache preference, capture::Launch& launch);

/// The bytes that the kernel finds in its constant bank. Throws InputError.
std::string pack_parameters(const LaunchCall& call, const isa::Cubin& cubin, const std::string& symbol);

}  // namespace warpsim::injection
