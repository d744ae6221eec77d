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
#include "sim/capture/journal.hpp"
#include "sim/capture/settings.hpp"
#include "sim/trace/lone_launch.hpp"

namespace warpsim::injection {

/// What one of the program's calls holds from its start to its end. Those that may use the GPU's memory share
/// the GPU; a captured launch has it alone, so that nothing else changes the memory between its two copies.
struct Call {
  std::shared_lock<std::shared_timed_mutex> shared_turn;
  std::unique_lock<std::shared_timed_mutex> sole_turn;
  std::unique_ptr<capture::Launch> launch;
};

class Session {
 public:
  explicit Session(capture::Settings settings);

  void share_gpu(Call& call) { call.shared_turn = std::shared_lock(turns_); }
  void before_launch(const LaunchCall& request, Call& call);
  void after_launch(Call& call, CUresult result);
  void after_graph_launch(CUgraphExec graph, CUstream stream);
  /// Ends the capture, and lets the program go on.
  void stop(const std::string& reason);

  Allocations allocations;
  Modules modules;
  CachePreferences cache_preferences;
  Graphs graphs;
  std::atomic<bool> is_profiling;
  std::atomic<int> graphs_being_recorded = 0;

 private:
  bool is_being_recorded(CUstream stream) const;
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
  std::mutex choosing_, reporting_;
  std::set<std::pair<std::string, std::string>> reported_;
  std::shared_timed_mutex turns_;
  std::unique_ptr<capture::StoreWriter> store_;  // used only with the sole turn
};

}  // namespace warpsim::injection
