#include "sim/memory/dram_scheduler.hpp"

namespace warpsim::memory {
namespace {

const metrics::PolicyCounter kPassed("row_hits_first_passes", "choices",
                                     "Of a row hit over an older request");

/// Takes the oldest row hit, but lets at most four in a row go ahead of the oldest request.
class RowHitsFirst : public DramScheduler {
  std::size_t choose(const DramChoice& choice) override {
    for (std::size_t i = 0; i < choice.size() && passes_ < 4; ++i) {
      if (!choice.is_row_hit(i) || choice.ready_at(i) > choice.now) continue;
      passes_ = i == 0 ? 0 : passes_ + 1;
      choice.counters(i)[kPassed] += i == 0 ? 0 : 1;
      return i;
    }
    if (choice.ready_at(0) == choice.now) passes_ = 0;
    return 0;
  }

  unsigned passes_ = 0;
};

const DramSchedulers::Entry<RowHitsFirst> kRowHitsFirst("row_hits_first");

}  // namespace
}  // namespace warpsim::memory
