#include "tools/explore/parallel.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>
#include <vector>

#include "sim/support/interrupt.hpp"

namespace warpsim::explore {

using namespace std::chrono_literals;

Progress::Progress(std::size_t total, std::string things) : total_(total), things_(std::move(things)) {}

void Progress::show(std::size_t done) {
  const std::size_t seconds = line_.seconds();
  std::string text = fmt::format("{} of {} {} in {} s", done, total_, things_, seconds);
  if (done > 0 && done < total_) text += fmt::format(", about {} s to go", seconds * (total_ - done) / done);
  line_.show(text);
}

void run_parallel(std::size_t count, unsigned threads, const std::string& things,
                  const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0, done = 0;
  std::mutex mutex;
  std::condition_variable ended;
  std::exception_ptr failure;
  std::vector<std::thread> workers(std::min<std::size_t>(threads, count));
  std::size_t working = workers.size();
  const auto work = [&] {
    std::exception_ptr own_failure;
    try {
      for (std::size_t i = next++; i < count && !is_interrupted(); i = next++, ++done) task(i);
    } catch (...) {
      own_failure = std::current_exception();
      next = count;
    }
    const std::scoped_lock lock(mutex);
    if (!failure) failure = own_failure;
    --working;
    ended.notify_one();
  };
  for (std::thread& worker : workers) worker = std::thread(work);

  Progress progress(count, things);
  for (std::unique_lock lock(mutex); !ended.wait_for(lock, 250ms, [&] { return working == 0; });) {
    progress.show(done);
    if (!is_interrupted()) continue;
    // A signal wakes only one thread, and each may be waiting for a child process.
    for (std::thread& worker : workers) pthread_kill(worker.native_handle(), interrupting_signal());
  }
  for (std::thread& worker : workers) worker.join();
  throw_if_interrupted();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace warpsim::explore
