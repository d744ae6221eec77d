// The program's CUDA Graphs. Their kernels run without a call for each, so a capture keeps a copy of each
// graph.
#pragma once

#include <cuda.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace warpsim::injection {

/// Stands for kernels whose names the driver does not give, and which --kernel therefore cannot rule out.
inline constexpr const char* kUnlistedKernels = "kernels that the driver does not list";

/// A node, with the nodes of child graphs taken into their parent.
struct GraphStep {
  struct Dependency {
    std::size_t step = 0;
    bool is_programmatic = false;
  };

  CUgraphNode node = nullptr;
  CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
  std::vector<Dependency> after;
  std::string symbol;  // empty unless it runs kernels
};

/// What an executable graph runs. The program may destroy or change the graph that it was made from.
class GraphCopy {
 public:
  explicit GraphCopy(CUgraph original);
  GraphCopy(const GraphCopy&) = delete;
  GraphCopy& operator=(const GraphCopy&) = delete;
  ~GraphCopy();

  void set_kernel(CUgraphNode original, const CUDA_KERNEL_NODE_PARAMS& launch);

  std::vector<GraphStep> steps;  // each after those that it depends on
  std::string obstacle;          // why they cannot be run one by one, as the end of "it ran in a CUDA Graph"

 private:
  void add_steps(CUgraph graph, const std::vector<GraphStep::Dependency>& start);

  CUgraph clone_ = nullptr;
};

/// Any thread may call.
class Graphs {
 public:
  /// `executable` now runs the nodes of `graph`.
  void set(CUgraphExec executable, CUgraph graph);
  void remove(CUgraphExec executable);
  /// Null if no call has shown it.
  std::shared_ptr<GraphCopy> find(CUgraphExec executable) const;
  /// Of the caller's context.
  CUgraphExec empty_graph();

 private:
  mutable std::mutex mutex_;
  std::map<CUgraphExec, std::shared_ptr<GraphCopy>> copies_;
  std::map<unsigned long long, CUgraphExec> empty_graphs_;  // by the context's ID
};

/// A kernel node's CUfunction, or else its CUkernel, which launches take in its place.
CUfunction handle_of(const CUDA_KERNEL_NODE_PARAMS& launch);

}  // namespace warpsim::injection
