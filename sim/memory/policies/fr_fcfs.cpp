#include "sim/memory/dram_scheduler.hpp"

namespace warpsim::memory {
namespace {

/// First-ready, first-come first-served: the oldest request whose row is open, or has been opened for it. Row
/// hits thus pass older requests that wait for an activation.
class FrFcfs : public DramScheduler {
  std::size_t choose(const DramChoice& choice) override {
    std::size_t first_ready = 0;
    Time earliest = kNever;
    for (std::size_t i = 0; i < choice.size(); ++i) {
      const Time ready = choice.ready_at(i);
      if (ready <= choice.now) return i;
      first_ready = ready < earliest ? i : first_ready;
      earliest = std::min(earliest, ready);
    }
    return first_ready;
  }
};

const DramSchedulers::Entry<FrFcfs> kFrFcfs("fr_fcfs");

}  // namespace
}  // namespace warpsim::memory
