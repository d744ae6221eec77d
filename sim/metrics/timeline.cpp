#include "sim/metrics/timeline.hpp"

#include <algorithm>
#include <tuple>

#include "sim/support/error.hpp"

namespace warpsim::metrics {

Activity::Bin& Activity::at(std::uint64_t cycle) {
  for (; cycle >> shift_ >= kMostBins; ++shift_) {
    std::vector<Bin> wider((bins_.size() + 1) / 2);
    for (std::size_t i = 0; i < bins_.size(); ++i) {
      wider[i / 2].instructions += bins_[i].instructions;
      wider[i / 2].sectors += bins_[i].sectors;
      wider[i / 2].warp_cycles += bins_[i].warp_cycles;
    }
    bins_ = std::move(wider);
  }
  if (cycle >> shift_ >= bins_.size()) bins_.resize((cycle >> shift_) + 1);
  return bins_[cycle >> shift_];
}

void Activity::add_warp(std::uint64_t start, std::uint64_t end) {
  if (end > start) at(end - 1);
  while (start < end) {
    const std::uint64_t next = std::min(end, (start | (bin_cycles() - 1)) + 1);
    bins_[start >> shift_].warp_cycles += next - start;
    start = next;
  }
}

Recording::Recording(const Window& wanted, unsigned sm_count) : window(wanted), sms(sm_count) {
  if (window.sm >= sm_count)
    throw InputError("there is no SM {}: this GPU has SMs 0 to {}", window.sm, sm_count - 1);
}

Timeline Recording::finish() {
  Part& followed = sms[window.sm];
  Timeline timeline{.end = std::ranges::max_element(sms, {}, &Part::end)->end,
                    .sm = window.sm,
                    .sm_first = followed.first_issue.value_or(0),
                    .sm_last = followed.end,
                    .warps = std::move(followed.warps)};
  timeline.from = window.from.value_or(timeline.sm_first);
  timeline.until = std::clamp(followed.end, timeline.from, timeline.from + window.cycles);
  std::ranges::sort(timeline.warps, {},
                    [](const WarpTimeline& warp) { return std::tie(warp.scheduler, warp.slot, warp.start); });
  for (Part& part : sms) {
    timeline.blocks.insert(timeline.blocks.end(), part.blocks.begin(), part.blocks.end());
    part.activity.at(std::max<std::uint64_t>(timeline.end, 1) - 1);
    timeline.activity.push_back(std::move(part.activity));
  }
  std::ranges::sort(timeline.blocks, {}, &BlockSpan::number);
  sms.clear();
  return timeline;
}

}  // namespace warpsim::metrics
