#include "sim/engine/team.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace warpsim::engine {

void Team::run(unsigned threads, unsigned tasks, const Prepare& prepare, const Task& task) {
  Team team(threads, tasks, prepare, task);
  // Small kernels end here, before any thread has been started.
  team.start_round(0, 1);
  std::vector<std::thread> helpers;
  for (unsigned thread = 1; thread < threads && team.round_ != kOver; ++thread) {
    helpers.emplace_back(&Team::work, &team, thread);
  }
  team.work(0);
  for (std::thread& helper : helpers) helper.join();
  if (team.failure_) std::rethrow_exception(team.failure_);
}

void Team::work(unsigned thread) {
  const auto tasks = static_cast<unsigned>(claims_.size());
  const unsigned first = thread * tasks / threads_, end = (thread + 1) * tasks / threads_;
  for (std::uint64_t round = await_round_after(0); round != kOver; round = await_round_after(round)) {
    // Its own tasks first, whose data its core still holds; then those that others would come to last.
    unsigned done = 0;
    for (unsigned task = first; task < end; ++task) done += attempt(task, thread, round) ? 1 : 0;
    for (unsigned back = 1; back <= tasks - (end - first); ++back) {
      done += attempt((first + tasks - back) % tasks, thread, round) ? 1 : 0;
    }
    if (done != 0 && unfinished_.fetch_sub(done) == done) start_round(thread, round + 1);
  }
}

bool Team::attempt(unsigned task, unsigned thread, std::uint64_t round) {
  Claim& claim = claims_[task];
  std::uint64_t previous = round - 1;
  if (claim.round != previous || !claim.round.compare_exchange_strong(previous, round)) return false;
  try {
    task_(task, thread);
  } catch (...) {
    claim.failure = std::current_exception();
    has_failed_ = true;
  }
  return true;
}

void Team::start_round(unsigned thread, std::uint64_t round) {
  bool goes_on = false;
  if (has_failed_) {
    failure_ =
        std::ranges::find_if(claims_, [](const Claim& one) { return one.failure != nullptr; })->failure;
  } else {
    try {
      goes_on = prepare_(thread);
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
  unfinished_ = static_cast<unsigned>(claims_.size());
  round_ = goes_on ? round : kOver;
  round_.notify_all();
}

// Waking from sleep takes about as long as a round, so a thread first stays up, giving way to any other work.
std::uint64_t Team::await_round_after(std::uint64_t round) const {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point bedtime = Clock::now() + std::chrono::microseconds(100);
  while (round_ == round && Clock::now() < bedtime) std::this_thread::yield();
  round_.wait(round);
  return round_;
}

}  // namespace warpsim::engine
