// The driver's contexts. All of them stand for the one simulated device, and share its memory and streams.
#pragma once

#include "frontend/driver/call.hpp"

namespace warpsim::driver {

/// The calling thread's, or null.
CUcontext current_context();

}  // namespace warpsim::driver
