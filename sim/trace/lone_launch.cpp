#include "sim/trace/lone_launch.hpp"

#include "sim/support/error.hpp"

namespace warpsim::trace {

void require_picked(std::size_t picked, std::size_t launches) {
  if (launches == 0) throw InputError("the trace holds no kernel launch");
  if (picked == 0) throw InputError("--kernel matches none of the trace's {} launches", launches);
}

}  // namespace warpsim::trace
