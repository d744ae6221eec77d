#pragma once

#include <cstdint>
#include <functional>

namespace warpsim::emulator {

/// Why a launch that polls global memory cannot get on by itself.
enum class Stall : std::uint8_t {
  Waiting,  // no warp can go on unless memory changes
  Stuck,    // likewise, and it has done nothing that others could see since it last waited
  Timed,    // it has written nothing, and polls the host's memory in a loop that a clock may end
};

/// Lets the host and other launches run. True if they may have changed memory, and false if the launch is on
/// its own. It may also throw, to have the launch undone.
using WaitForOthers = std::function<bool(Stall)>;

}  // namespace warpsim::emulator
