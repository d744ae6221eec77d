#include "frontend/injection/graph_launch.hpp"

#include <algorithm>
#include <array>

#include "frontend/injection/driver.hpp"
#include "frontend/injection/transfers.hpp"

namespace warpsim::injection {
namespace {

constexpr const char* kNodeFailed = "a node of a CUDA Graph failed";

thread_local CUgraphExec trial_graph = nullptr;

/// CUPTI does not promise that a call takes the arguments which its callback has changed. If it did not, the
/// graph would run twice. So a launch of no graph at all, which fails unless it is replaced, comes first.
bool can_replace_graphs(Graphs& graphs, CUstream stream) {
  static const bool can = [&] {
    const auto result = std::make_shared<CUresult>(CUDA_ERROR_UNKNOWN);
    const bool has_ended = run_apart([result, stream, empty = graphs.empty_graph()] {
      trial_graph = empty;
      ignores_calls = false;
      *result = driver().cuGraphLaunch(nullptr, stream);
    });
    return has_ended && *result == CUDA_SUCCESS;
  }();
  return can;
}

/// Gives each step a stream of the timeline, so that only the graph's edges order them.
class Branches {
 public:
  Branches(Session& session, CUstream stream) : session_(session) {
    session_.order([&](Streams& streams) {
      branches_.push_back({&streams.named(stream), kNone});
      start_ = streams.end_of(*branches_[0].stream);
    });
  }

  Placement begin(const GraphStep& step) {
    Placement placement;
    session_.order([&](Streams& streams) {
      const auto goes_on = [&](const Branch& branch) {
        return branch.last == kNone ||
               std::ranges::count(step.after, branch.last, &GraphStep::Dependency::step) != 0;
      };
      latest_ = std::ranges::find_if(branches_, goes_on) - branches_.begin();
      if (latest_ == branches_.size()) {
        branches_.push_back({&streams.branch(latest_ - 1), kNone});
        branches_.back().stream->priority = branches_[0].stream->priority;
      }
      Branch& branch = branches_[latest_];
      placement.stream = branch.stream;
      if (step.after.empty()) streams.wait(*branch.stream, start_);
      for (const auto& [earlier, is_programmatic] : step.after) {
        streams.wait(*branch.stream, ends_[earlier]);
        if (is_programmatic && earlier == branch.last) placement.stage = trace::Stage::Triggered;
      }
      branch.last = ends_.size();
    });
    return placement;
  }

  void end_step() {
    session_.order([&](Streams&) { ends_.push_back(branches_[latest_].stream->position); });
  }

  void join() {
    session_.order([&](Streams& streams) {
      for (const Branch& branch : branches_) streams.wait(*branches_[0].stream, branch.stream->position);
    });
  }

 private:
  static constexpr std::size_t kNone = ~std::size_t{0};

  struct Branch {
    Streams::Stream* stream;
    std::size_t last;  // step
  };

  Session& session_;
  trace::Milestone start_;
  std::vector<Branch> branches_;        // the first is the program's stream
  std::vector<trace::Milestone> ends_;  // by step
  std::size_t latest_ = 0;
};

std::vector<CUlaunchAttribute> attributes_of(CUgraphNode node) {
  std::vector<CUlaunchAttribute> attributes;
  const auto add_if = [&](CUlaunchAttributeID id, auto is_set) {
    CUlaunchAttribute attribute{.id = id};
    if (driver().cuGraphKernelNodeGetAttribute(node, id, &attribute.value) == CUDA_SUCCESS &&
        is_set(attribute.value))
      attributes.push_back(attribute);
  };
  using Value = const CUlaunchAttributeValue&;
  add_if(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, [](Value value) { return value.clusterDim.x != 0; });
  add_if(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, [](Value value) { return value.cooperative != 0; });
  return attributes;
}

void run_kernel(Session& session, CUgraphNode node, CUstream stream, const Placement& placement) {
  CUDA_KERNEL_NODE_PARAMS kernel{};
  check(driver().cuGraphKernelNodeGetParams(node, &kernel), kNodeFailed);
  std::vector<CUlaunchAttribute> attributes = attributes_of(node);
  const CUlaunchConfig config{kernel.gridDimX,       kernel.gridDimY,
                              kernel.gridDimZ,       kernel.blockDimX,
                              kernel.blockDimY,      kernel.blockDimZ,
                              kernel.sharedMemBytes, stream,
                              attributes.data(),     static_cast<unsigned>(attributes.size())};
  Call call{.placement = placement};
  session.before_launch(
      {handle_of(kernel), shape_of(kernel), stream, kernel.kernelParams, kernel.extra, attributes}, call);
  const CUresult result =
      driver().cuLaunchKernelEx(&config, handle_of(kernel), kernel.kernelParams, kernel.extra);
  session.after_launch(call, result);
  check(result, kNodeFailed);
}

std::optional<trace::Command> run_copy(CUgraphNode node, CUstream stream) {
  CUDA_MEMCPY3D copy{};
  check(driver().cuGraphMemcpyNodeGetParams(node, &copy), kNodeFailed);
  check(driver().cuMemcpy3DAsync(&copy, stream), kNodeFailed);
  return copy_command(copy);
}

std::optional<trace::Command> run_fill(CUgraphNode node, CUstream stream) {
  CUDA_MEMSET_NODE_PARAMS fill{};
  check(driver().cuGraphMemsetNodeGetParams(node, &fill), kNodeFailed);
  const std::size_t row_bytes = fill.width * fill.elementSize;
  const auto with = [&](auto call) {
    return call(fill.dst, std::max(fill.pitch, row_bytes), fill.value, fill.width, fill.height, stream);
  };
  check(fill.elementSize == 1   ? with(driver().cuMemsetD2D8Async)
        : fill.elementSize == 2 ? with(driver().cuMemsetD2D16Async)
                                : with(driver().cuMemsetD2D32Async),
        kNodeFailed);
  return fill_command(fill.dst, row_bytes * fill.height);
}

void run_steps(Session& session, const GraphCopy& graph, CUstream stream) {
  static std::atomic<std::uint32_t> launches = 0;
  const std::uint32_t number = ++launches;
  Branches branches(session, stream);
  for (const GraphStep& step : graph.steps) {
    Placement placement = branches.begin(step);
    placement.graph_launch = number;
    if (step.type == CU_GRAPH_NODE_TYPE_KERNEL) {
      run_kernel(session, step.node, stream, placement);
    } else if (step.type == CU_GRAPH_NODE_TYPE_MEMCPY || step.type == CU_GRAPH_NODE_TYPE_MEMSET) {
      Call call;
      session.share_gpu(call);
      session.add_transfer((step.type == CU_GRAPH_NODE_TYPE_MEMCPY ? run_copy : run_fill)(step.node, stream),
                           placement);
    }
    branches.end_step();
  }
  branches.join();
}

}  // namespace

void launch_graph(Session& session, Call& call, CUgraphExec& executable, CUstream stream) {
  if (trial_graph != nullptr) {
    executable = trial_graph;
    return;
  }
  if (!session.is_watching(stream)) return session.share_gpu(call);
  const std::shared_ptr<const GraphCopy> graph = session.graphs.find(executable);
  std::vector<std::string> symbols;
  for (const GraphStep& step : graph ? graph->steps : std::vector{GraphStep{.symbol = kUnlistedKernels}}) {
    if (!step.symbol.empty()) symbols.push_back(step.symbol);
  }
  std::string obstacle = graph ? graph->obstacle : "that was made unseen";
  const bool is_wanted = session.may_choose_any(symbols);
  if (is_wanted && obstacle.empty() && !can_replace_graphs(session.graphs, stream))
    obstacle = "whose launch this driver does not let a capture take over";
  if (!is_wanted || !obstacle.empty()) {
    session.pass_over(symbols, "it ran in a CUDA Graph " + obstacle);
    return session.share_gpu(call);
  }
  // If a node fails, so does the program's call.
  executable = nullptr;
  run_steps(session, *graph, stream);
  executable = session.graphs.empty_graph();
}

}  // namespace warpsim::injection
