#include "sim/memory/dram_scheduler.hpp"

namespace warpsim::memory {
namespace {

/// First-come first-served: the oldest request, even if the bus idles while its row is opened.
class Fcfs : public DramScheduler {
  std::size_t choose(const DramChoice& /*choice*/) override { return 0; }
};

const DramSchedulers::Entry<Fcfs> kFcfs("fcfs");

}  // namespace
}  // namespace warpsim::memory
