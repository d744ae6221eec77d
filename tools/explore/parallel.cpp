#include "tools/explore/parallel.hpp"

#include <fmt/core.h>

#include <utility>

#include "sim/support/parallel.hpp"

namespace warpsim::explore {

Progress::Progress(std::size_t total, std::string things) : total_(total), things_(std::move(things)) {}

void Progress::show(std::size_t done) {
  const std::size_t seconds = line_.seconds();
  std::string text = fmt::format("{} of {} {} in {} s", done, total_, things_, seconds);
  if (done > 0 && done < total_) text += fmt::format(", about {} s to go", seconds * (total_ - done) / done);
  line_.show(text);
}

void run_parallel(std::size_t count, unsigned threads, const std::string& things,
                  const std::function<void(std::size_t)>& task) {
  Progress progress(count, things);
  parallel_for_watched(count, threads, task, [&](std::size_t done) { progress.show(done); });
}

}  // namespace warpsim::explore
