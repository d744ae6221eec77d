#pragma once

#include <sched.h>

#include <algorithm>
#include <thread>

namespace warpsim {

/// The cores that this process may run on, which taskset or a container may make fewer than the machine's.
inline unsigned usable_cores() {
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return static_cast<unsigned>(CPU_COUNT(&mask));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace warpsim
