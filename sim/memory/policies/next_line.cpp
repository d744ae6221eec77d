#include "sim/memory/prefetcher.hpp"

namespace warpsim::memory {
namespace {

/// Tagged next-line prefetching: a miss, or the first read of a prefetched line, fetches the line after it.
class NextLine : public Prefetcher {
  void on_read(const CacheAccess& read, ReadOutcome outcome, std::vector<std::uint64_t>& lines) override {
    if (outcome != ReadOutcome::Hit) lines.push_back(read.line + 1);
  }
};

const Prefetchers::Entry<NextLine> kNextLine("next_line");

}  // namespace
}  // namespace warpsim::memory
