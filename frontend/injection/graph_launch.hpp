// Capturing the kernels of a CUDA Graph. Memory can be read only between calls, so the capture runs the nodes
// itself, one by one in the program's stream, and the program's call then launches an empty graph.
#pragma once

#include "frontend/injection/session.hpp"

namespace warpsim::injection {

/// Call before cuGraphLaunch runs. `executable` is that call's own argument.
void launch_graph(Session& session, Call& call, CUgraphExec& executable, CUstream stream);

}  // namespace warpsim::injection
