// The frame around every call that the program makes.
#pragma once

#include <chrono>
#include <functional>

#include "frontend/runtime/cuda.hpp"

namespace warpsim::runtime {

/// For the thread that ends the program: after this, calls from other threads never start.
void shut_out_other_threads();

/// The calling thread's, as cudaGetLastError reports it.
cudaError_t& last_error();
/// Set when the calling thread uses the device. That makes the primary context its current one, if it has
/// none.
bool& has_used_device();
/// Whether the program has called the runtime. That starts the driver, but need not make a context.
bool has_started_driver();
/// For a call that otherwise needs no `api`.
void start_driver();

/// Runs a call's `body`, one at a time. A CudaError becomes the result; any other error ends the program.
cudaError_t api(const std::function<void()>& body);
/// As `api`, but it does not start the driver: for registering code, the runtime's version and the driver's
/// own calls.
cudaError_t api_without_driver(const std::function<void()>& body);
/// Makes one query for a running kernel, whose thread may be working for another that is in a call. It throws
/// its error, and leaves the host's last error alone.
void ask_for_kernel(const std::function<void()>& query);
/// As `api` for a query, whose answer is its result but never the last error.
cudaError_t api_query(const std::function<cudaError_t()>& body);
/// From within a call that waits: other threads may make calls for so long.
void let_others_call(std::chrono::milliseconds time);
/// As `api`, for work that is no call of the program's. Unless it `must_run`, it is dropped if a call is
/// running.
void api_if_free(bool must_run, const std::function<void()>& body);

}  // namespace warpsim::runtime
