// The frame around every call that the program makes.
#pragma once

#include <functional>
#include <mutex>

#include "tools/runtime/cuda.hpp"

namespace warpsim::runtime {

/// Calls take turns. It is recursive because one call may be written in terms of another.
std::recursive_mutex& api_mutex();

/// The calling thread's, as cudaGetLastError reports it.
cudaError_t& last_error();

/// Runs a call's `body` under the lock. A CudaError becomes the result; any other error ends the program.
cudaError_t api(const std::function<void()>& body);

}  // namespace warpsim::runtime
