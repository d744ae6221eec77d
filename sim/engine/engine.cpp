#include "sim/engine/engine.hpp"

#include <barrier>
#include <exception>
#include <stdexcept>
#include <thread>

namespace warpsim::engine {

Engine::Engine(Time look_ahead, unsigned threads, bool never_sleep)
    : look_ahead_(std::min(look_ahead, Inbox::kLongestWindow)), never_sleep_(never_sleep), workers_(threads) {
  for (Worker& worker : workers_) {
    for (auto& by_worker : worker.outgoing) by_worker.resize(threads);
  }
}

void Engine::add(Unit& unit) {
  unit.engine_ = this;
  unit.id_ = static_cast<UnitId>(addresses_.size());
  unit.worker_ = unit.id_ % workers_.size();
  Worker& worker = workers_[unit.worker_];
  addresses_.push_back({&unit, unit.worker_, static_cast<unsigned>(worker.units.size())});
  worker.units.push_back(&unit);
  worker.wakes.push_back(0);
  worker.earliest = 0;
}

void Engine::run(const std::function<void()>& between_windows) {
  if (workers_.size() == 1) {
    while (next_window()) {
      run_window(0);
      if (between_windows) between_windows();
    }
    return;
  }

  // One slot for each worker, and the last for `between_windows`.
  std::vector<std::exception_ptr> failures(workers_.size() + 1);
  const auto attempt = [&](std::size_t slot, const auto& work) noexcept {
    try {
      work();
    } catch (...) {
      failures[slot] = std::current_exception();
    }
  };
  const auto first_failure = [&] {
    return std::ranges::find_if(failures, [](auto& e) { return e != nullptr; });
  };
  bool running = next_window();
  std::barrier rest(static_cast<std::ptrdiff_t>(workers_.size()), [&]() noexcept {
    if (between_windows) attempt(workers_.size(), between_windows);
    running = first_failure() == failures.end() && next_window();
  });
  const auto work = [&](unsigned number) {
    while (running) {
      attempt(number, [&] { run_window(number); });
      rest.arrive_and_wait();
    }
  };
  std::vector<std::thread> threads;
  for (unsigned number = 1; number < workers_.size(); ++number) threads.emplace_back(work, number);
  work(0);
  for (std::thread& thread : threads) thread.join();
  if (first_failure() != failures.end()) std::rethrow_exception(*first_failure());
}

bool Engine::next_window() {
  const Time earliest = std::ranges::min_element(workers_, {}, &Worker::earliest)->earliest;
  if (earliest >= kNever) return false;
  end_ = (never_sleep_ ? end_ : std::max(end_, earliest)) + look_ahead_;
  parity_ ^= 1;
  return true;
}

void Engine::run_window(unsigned number) {
  Worker& worker = workers_[number];
  for (Worker& sender : workers_) {
    std::vector<Envelope>& envelopes = sender.outgoing[parity_ ^ 1][number];
    for (const Envelope& envelope : envelopes) deliver(envelope.from, envelope.to, envelope.message);
    envelopes.clear();
  }
  worker.earliest = kNever;
  const Time end = end_;
  const Time threshold = never_sleep_ ? ~Time{0} : end;
  for (std::size_t i = 0; i < worker.units.size(); ++i) {
    if (worker.wakes[i] >= threshold) continue;
    Unit& unit = *worker.units[i];
    unit.inbox_.open(end);
    const Time own = unit.run_until(end);
    worker.wakes[i] = std::min(own, unit.inbox_.earliest());
  }
  for (const Time wake : worker.wakes) worker.earliest = std::min(worker.earliest, wake);
}

void Engine::too_soon() { throw std::logic_error("a message would arrive within the window that sent it"); }

}  // namespace warpsim::engine
