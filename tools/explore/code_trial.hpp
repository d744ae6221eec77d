// What a change of the code would gain, found by replaying the trace with its uncoalesced or conflicting
// accesses fixed.
#pragma once

#include <string>
#include <vector>

#include "sim/report/remedies.hpp"
#include "tools/explore/mended_trace.hpp"
#include "tools/explore/trial.hpp"

namespace warpsim::explore {

struct CodeTrial {
  report::Flaw flaw = report::Flaw::Uncoalesced;  // or BankConflicts
  Sites sites;
  Trial trial;
};

/// One for each of the two flaws that some instruction of `profiled` has.
std::vector<CodeTrial> run_code_trials(const trace::TraceReader& trace, const metrics::RunResult& profiled,
                                       const config::Config& gpu, const gpu::Options& options);

}  // namespace warpsim::explore
