#include <array>

#include "sim/memory/prefetcher.hpp"

namespace warpsim::memory {
namespace {

const metrics::PolicyCounter kStrides("pc_stride_matches", "reads", "That repeated their load's last stride");

/// Learns the stride of each load in each warp. Once a stride repeats, it fetches four strides ahead.
class PcStride : public Prefetcher {
  struct History {
    std::uint64_t line = 0, stride = 0;
  };

  void on_read(const CacheAccess& read, ReadOutcome /*outcome*/, std::vector<std::uint64_t>& lines) override {
    History& last = table_[scramble(std::uint64_t{read.pc} << 8 | read.warp) % table_.size()];
    const std::uint64_t stride = read.line - last.line;
    if (stride != 0 && stride == last.stride) {
      lines.push_back(read.line + 4 * stride);
      ++read.counters[kStrides];
    }
    last = {read.line, stride};
  }

  std::array<History, 256> table_;
};

const Prefetchers::Entry<PcStride> kPcStride("pc_stride");

}  // namespace
}  // namespace warpsim::memory
