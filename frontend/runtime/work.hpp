// The things that can be put in a stream or a graph.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "frontend/runtime/cuda.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::runtime {

struct Condition;
class Graph;
class GraphMemory;

struct EmptyWork {};

struct KernelWork {
  const void* function = nullptr;  // its host address
  trace::Launch launch;
  std::vector<std::byte> parameters;
  std::optional<int> priority;                                           // in place of the stream's
  bool may_overlap_previous = false;                                     // a programmatic dependent launch
  std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> attributes;  // as the program set them
};

/// Every copy is described as a three-dimensional one.
using CopyWork = cudaMemcpy3DParms;

using FillWork = cudaMemsetParams;
using HostWork = cudaHostNodeParams;

struct RecordWork {
  cudaEvent_t event = nullptr;
};

struct WaitWork {
  cudaEvent_t event = nullptr;
};

struct ChildWork {
  std::shared_ptr<Graph> graph;
};

struct AllocateWork {
  std::shared_ptr<GraphMemory> memory;
};

struct FreeWork {
  Address address = 0;
};

struct ConditionalWork {
  Condition* condition = nullptr;
  cudaGraphConditionalNodeType type = cudaGraphCondTypeIf;
  std::vector<std::shared_ptr<Graph>> bodies;
  std::vector<cudaGraph_t> handles;  // of those, where the program reads them
};

using Work = std::variant<EmptyWork, KernelWork, CopyWork, FillWork, HostWork, RecordWork, WaitWork,
                          ChildWork, AllocateWork, FreeWork, ConditionalWork>;

}  // namespace warpsim::runtime
