// Independent tasks, spread over threads.
#pragma once

#include <cstddef>
#include <functional>

namespace warpsim {

using IndexedTask = std::function<void(std::size_t)>;

/// Calls `task` with each number below `count`, on up to `threads` threads, of which the caller's is one.
/// Once a task has thrown no more are started. When the others have ended, the exception of the lowest number
/// is thrown again, so the error does not depend on the number of threads.
void parallel_for(std::size_t count, unsigned threads, const IndexedTask& task);

/// As parallel_for, for long work. The caller's thread runs no task: four times a second it tells `watch` how
/// many have ended. After an interrupt no more are started, and it throws Interrupted.
void parallel_for_watched(std::size_t count, unsigned threads, const IndexedTask& task,
                          const std::function<void(std::size_t done)>& watch);

}  // namespace warpsim
