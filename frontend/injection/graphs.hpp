#pragma once

#include <cuda.h>

#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace warpsim::injection {

/// The kernels in the program's CUDA Graphs, which run without a call for each. Any thread may call.
class Graphs {
 public:
  /// `executable` now runs the nodes of `graph`.
  void set(CUgraphExec executable, CUgraph graph);
  void set_kernel(CUgraphExec executable, CUgraphNode node, CUfunction function, CUkernel kernel);
  void remove(CUgraphExec executable);
  std::vector<std::string> symbols(CUgraphExec executable) const;

 private:
  using Nodes = std::vector<std::pair<CUgraphNode, std::string>>;

  static void collect(CUgraph graph, Nodes& kernels);

  mutable std::mutex mutex_;
  std::map<CUgraphExec, Nodes> kernels_;
};

/// Stands for kernels whose names the driver does not give, and which --kernel therefore cannot rule out.
inline constexpr const char* kUnlistedKernels = "kernels that the driver does not list";

}  // namespace warpsim::injection
