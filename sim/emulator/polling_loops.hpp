// Finds the loops in which a kernel only waits for another warp to write something.
//
// Such a loop goes round a volatile load, a lock's atomic or an mbarrier test without changing memory, and
// what it reads decides when it ends. Nothing that advances from turn to turn, such as a counter or the
// clock, may steer the address or the way out; a counter that only sets the back-off may.
#pragma once

#include <vector>

#include "sim/emulator/decoder.hpp"

namespace warpsim::emulator {

/// Sets the SyncRole of each operation. False if the kernel has no polling loop.
bool mark_polling_loops(const std::vector<isa::Instruction>& instructions,
                        const std::vector<Dataflow>& dataflow, std::vector<Operation>& operations);

}  // namespace warpsim::emulator
