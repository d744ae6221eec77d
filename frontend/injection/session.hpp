// One process's part in a capture: which launches are chosen, and the steps of recording one.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <shared_mutex>

#include "frontend/injection/allocations.hpp"
#include "frontend/injection/cache_preferences.hpp"
#include "frontend/injection/graphs.hpp"
#include "frontend/injection/launch_call.hpp"
#include "frontend/injection/modules.hpp"
#include "frontend/injection/streams.hpp"
#include "sim/capture/journal.hpp"
#include "sim/capture/prober.hpp"
#include "sim/capture/settings.hpp"
#include "sim/trace/lone_launch.hpp"

namespace warpsim::injection {

/// Where work goes on the timeline.
struct Placement {
  Streams::Stream* stream = nullptr;
  trace::Stage stage = trace::Stage::Ended;  // that the stream's previous command must have reached
  std::uint32_t graph_launch = 0;
};

/// What one of the program's calls holds from its start to its end. Those that may use the GPU's memory share
/// the GPU; a captured launch has it alone, so that nothing else changes the memory between its two copies.
struct Call {
  std::shared_lock<std::shared_timed_mutex> shared_turn;
  std::unique_lock<std::shared_timed_mutex> sole_turn;
  std::unique_ptr<capture::Launch> launch;
  Placement placement;  // without a stream, unless it is a node of a graph
};

class Session {
 public:
  explicit Session(capture::Settings settings);

  void share_gpu(Call& call) { call.shared_turn = std::shared_lock(turns_); }
  void before_launch(const LaunchCall& request, Call& call);
  void after_launch(Call& call, CUresult result);
  /// Whether work in `stream` runs now, and capturing has not stopped.
  bool is_watching(CUstream stream) const;
  /// Whether any of the next launches, which have these symbols, could be chosen.
  bool may_choose_any(const std::vector<std::string>& symbols) const;
  /// Counts launches that run uncaptured, and reports those that are chosen.
  void pass_over(const std::vector<std::string>& symbols, const std::string& reason);
  /// Puts a copy or fill on the timeline, if it comes among the chosen launches.
  void add_transfer(std::optional<trace::Command> command, const Placement& placement);
  /// Says that the timeline lacks what this call does.
  void leave_out(std::string_view call);
  template <class Action>
  void order(Action action) {
    const std::scoped_lock lock(ordering_);
    action(streams_);
  }
  /// Ends the capture, and lets the program go on.
  void stop(const std::string& reason);

  Allocations allocations;
  Modules modules;
  CachePreferences cache_preferences;
  Graphs graphs;
  std::atomic<bool> is_profiling;
  std::atomic<int> graphs_being_recorded = 0;

 private:
  bool passes_filter(unsigned number, const std::string& symbol) const;
  bool keeps_transfers() const;
  void place(trace::Command& command, const Placement& placement);
  bool is_chosen(unsigned number, const std::string& symbol);
  void begin(const LaunchCall& request, Call& call);
  void claim_store();
  void wait_until_idle();
  /// Runs a step of capturing `call.launch`, and drops that launch with a report if the step fails.
  template <class Step>
  void attempt(Call& call, Step step);
  void report(const capture::Miss& miss);

  const capture::Settings settings_;
  const trace::LaunchFilter filter_;
  const capture::JournalWriter journal_;
  std::atomic<bool> has_stopped_ = false, is_gpu_stuck_ = false;
  std::atomic<unsigned> launches_ = 0;
  std::atomic<std::uint64_t> matches_ = 0;
  std::mutex choosing_, reporting_, ordering_;
  std::set<std::pair<std::string, std::string>> reported_;
  std::shared_timed_mutex turns_;
  std::optional<capture::Prober> prober_;  // used only with the sole turn
  // These are used only with the sole turn, or with a shared one and `ordering_`.
  std::unique_ptr<capture::StoreWriter> store_;
  std::vector<trace::Command> early_transfers_;  // until a launch shows that this process is the captured one
  Streams streams_;                              // used only with `ordering_`
};

}  // namespace warpsim::injection
