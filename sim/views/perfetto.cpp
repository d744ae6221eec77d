#include "sim/views/perfetto.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/report/limiter.hpp"
#include "sim/views/names.hpp"
#include "sim/views/rows.hpp"
#include "sim/views/track_events.hpp"

namespace warpsim::views {
namespace {

using metrics::Activity;
using metrics::Timeline;
using Track = TrackEvents::Track;

// A browser holds a trace at up to four times its size.
constexpr std::size_t kMostBytes = 200'000'000;

struct PlacedLaunch {
  const metrics::KernelResult* kernel;
  std::uint64_t start, end;
};

// Launches that ran alone follow each other, with their launch overhead in between.
std::vector<PlacedLaunch> place_launches(const Run& run) {
  std::vector<PlacedLaunch> launches;
  std::uint64_t next = 0;
  for (const metrics::KernelResult& kernel : run.result.kernels) {
    const std::uint64_t start =
        kernel.start_seconds ? std::llround(*kernel.start_seconds * run.config.clocks.sm) : next;
    launches.push_back({&kernel, start, start + kernel.cycles - kernel.overhead_cycles});
    next += kernel.cycles;
  }
  std::ranges::stable_sort(launches, {}, &PlacedLaunch::start);
  return launches;
}

class Export {
 public:
  explicit Export(const Run& run)
      : run_(run),
        gpu_(events_.track(TrackEvents::kNoTrack, fmt::format("{} (1 ns is 1 cycle)", run.config.name), 0)) {}

  std::string write() {
    Rows rows;
    for (const PlacedLaunch& launch : place_launches(run_))
      add_launch(launch, rows.place(launch.start, launch.end));
    add_blocks();
    return events_.bytes();
  }

 private:
  struct PlacedBlock {
    metrics::BlockSpan span;
    unsigned launch;
  };

  void add_launch(const PlacedLaunch& launch, unsigned row) {
    const metrics::KernelResult& kernel = *launch.kernel;
    const bool has_warps = kernel.timeline && events_.bytes().size() < kMostBytes;
    const Launched launched = run_.launched(kernel);
    const std::string recorded =
        !kernel.timeline ? "Its blocks and warps were not recorded; select it with --kernel."
        : has_warps      ? describe_window(*kernel.timeline) + ' ' +
                          describe_block_limit(*kernel.timeline, launched.launch.grid.count())
                    : "Its warps are left out, because the file has reached its size limit.";
    // Launches that overlap get a group of tracks each.
    const Track group = events_.track(gpu_, row == 0 ? "Launches" : fmt::format("Launches {}", row + 1), row);
    const Track track = events_.track(group, "Kernels", 0);
    events_.begin(track, launch.start, kernel.name,
                  {{"launch", std::to_string(kernel.launch)},
                   {"grid", fmt::format("{}", fmt::join(kernel.grid, "x"))},
                   {"block", fmt::format("{}", fmt::join(kernel.block, "x"))},
                   {"cycles, with launch overhead", std::to_string(kernel.cycles)},
                   {"limiter", report::limiter(kernel, run_.config)},
                   {"recorded", recorded}});
    events_.end(track, launch.end);
    if (!kernel.timeline) return;

    add_counter(events_.track(group, "Instructions per cycle", 1, true), launch.start, *kernel.timeline,
                &Activity::Bin::instructions);
    add_counter(events_.track(group, "Resident warps", 2, true), launch.start, *kernel.timeline,
                &Activity::Bin::warp_cycles);
    add_counter(events_.track(group, "Global sectors per cycle", 3, true), launch.start, *kernel.timeline,
                &Activity::Bin::sectors);
    for (const metrics::BlockSpan& block : kernel.timeline->blocks) {
      blocks_.push_back(
          {{block.number, block.sm, launch.start + block.start, launch.start + block.end}, kernel.launch});
    }
    if (!has_warps) return;
    const Track warps = events_.track(group, fmt::format("Warps of SM {}", kernel.timeline->sm), 4);
    for (const metrics::WarpTimeline& warp : kernel.timeline->warps) {
      const Track scheduler =
          events_.track(warps, fmt::format("Scheduler {}", warp.scheduler), warp.scheduler);
      add_warp(events_.track(scheduler, fmt::format("Slot {}", warp.slot), warp.slot), launch.start, warp,
               launched.kernel);
    }
  }

  void add_counter(Track track, std::uint64_t origin, const Timeline& timeline,
                   std::uint64_t Activity::Bin::* field) {
    const std::uint64_t length = timeline.activity.front().bin_cycles();
    for (std::uint64_t cycle = 0; cycle < timeline.end; cycle += length) {
      std::uint64_t sum = 0;
      for (const Activity& sm : timeline.activity) sum += sm.bins()[cycle / length].*field;
      events_.count(track, origin + cycle,
                    static_cast<double>(sum) / static_cast<double>(std::min(length, timeline.end - cycle)));
    }
    events_.count(track, origin + timeline.end, 0);
  }

  void add_warp(Track track, std::uint64_t origin, const metrics::WarpTimeline& warp,
                const trace::Kernel& kernel) {
    const std::uint64_t first = origin + warp.first;
    events_.begin(track, first, name(warp));
    auto issue = std::ranges::lower_bound(warp.issues, warp.first, {}, &metrics::Issue::cycle);
    for (std::size_t i = 0; i < warp.states.size();) {
      const metrics::Stall state = warp.states[i];
      if (state == metrics::Stall::Selected) {
        const trace::CodeLine& line = kernel.code[issue->pc];
        events_.begin(track, first + i++, opcode(line),
                      {{"instruction", line.sass}, {"active lanes", fmt::format("{:#010x}", issue->active)}});
        ++issue;
      } else {
        events_.begin(track, first + i, info(state).name);
        while (i < warp.states.size() && warp.states[i] == state) ++i;
      }
      events_.end(track, first + i);
    }
    events_.end(track, first + warp.states.size());
  }

  void add_blocks() {
    std::ranges::stable_sort(blocks_, {}, [](const PlacedBlock& block) { return block.span.start; });
    std::vector<Rows> rows(run_.config.sm.count);
    for (const auto& [block, launch] : blocks_) {
      const unsigned row = rows[block.sm].place(block.start, block.end);
      const Track all = events_.track(gpu_, "Blocks", metrics::kMaxConcurrentKernels);
      const Track sm = events_.track(all, fmt::format("SM {}", block.sm), block.sm);
      const Track track = events_.track(sm, fmt::format("Slot {}", row), row);
      events_.begin(track, block.start, fmt::format("block {}", block.number),
                    {{"launch", std::to_string(launch)}});
      events_.end(track, block.end);
    }
  }

  const Run& run_;
  TrackEvents events_;
  Track gpu_;
  std::vector<PlacedBlock> blocks_;
};

}  // namespace

std::string perfetto(const Run& run) { return Export(run).write(); }

}  // namespace warpsim::views
