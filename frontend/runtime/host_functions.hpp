// Host functions and stream callbacks. As in CUDA they run on a thread of their own, since one may need a
// lock that its submitter holds. Work that is submitted later waits for it, whatever its stream.
#pragma once

#include <functional>

#include "frontend/runtime/timeline.hpp"

namespace warpsim::runtime {

void start_host_function(std::function<void()> function, const Milestone& start);
/// What the running function follows on the GPU.
const Milestone& host_function_start();
void finish_host_function();
/// Whether one has been started and not yet waited for.
bool is_host_function_running();
/// Whether the calling thread is running one.
bool is_in_host_function();

}  // namespace warpsim::runtime
