#pragma once

namespace warpsim::runtime {

/// Whether the code that has asked for the time, and will go on at `reader`, only serves Python or a package
/// of it. The GPU's work then need not be simulated for the answer.
bool is_python_bookkeeping(const void* reader);

}  // namespace warpsim::runtime
