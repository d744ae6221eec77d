#include "sim/support/parallel.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "sim/support/interrupt.hpp"

namespace warpsim {
namespace {

/// Hands the numbers below a count to the threads that ask for work.
class TaskQueue {
 public:
  TaskQueue(std::size_t count, const IndexedTask& task) : count_(count), task_(task) {}
  TaskQueue(const TaskQueue&) = delete;
  TaskQueue& operator=(const TaskQueue&) = delete;
  ~TaskQueue() { join(); }

  /// Starts as many of `threads` as the system allows. False if it allows none.
  bool start(std::size_t threads) {
    try {
      while (workers_.size() < threads) workers_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the others do all the work
    }
    return !workers_.empty();
  }

  void work() {
    for (std::size_t number = next_++; number < count_; number = next_++, ++done_) {
      try {
        task_(number);
      } catch (...) {
        next_ = count_;
        const std::scoped_lock lock(mutex_);
        if (failure_ && failed_number_ < number) continue;
        failure_ = std::current_exception();
        failed_number_ = number;
      }
    }
    const std::scoped_lock lock(mutex_);
    ++idle_;
    became_idle_.notify_one();
  }

  std::size_t done() const { return done_; }

  /// True once every started thread has run out of work.
  bool wait_for_workers(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    return became_idle_.wait_for(lock, patience, [&] { return idle_ == workers_.size(); });
  }

  void signal_workers(int signal) {
    for (std::thread& worker : workers_) pthread_kill(worker.native_handle(), signal);
  }

  void join() {
    for (std::thread& worker : workers_) worker.join();
    workers_.clear();
  }

  void throw_if_failed() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::size_t count_;
  const IndexedTask& task_;
  std::atomic<std::size_t> next_ = 0, done_ = 0;
  std::vector<std::thread> workers_;

  std::mutex mutex_;  // guards the rest
  std::condition_variable became_idle_;
  std::size_t idle_ = 0, failed_number_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void parallel_for(std::size_t count, unsigned threads, const IndexedTask& task) {
  TaskQueue queue(count, task);
  if (count > 1 && threads > 1) queue.start(std::min<std::size_t>(threads, count) - 1);
  queue.work();
  queue.join();
  queue.throw_if_failed();
}

void parallel_for_watched(std::size_t count, unsigned threads, const IndexedTask& task,
                          const std::function<void(std::size_t done)>& watch) {
  const IndexedTask unless_interrupted = [&](std::size_t number) {
    throw_if_interrupted();
    task(number);
  };
  TaskQueue queue(count, unless_interrupted);
  if (queue.start(std::min<std::size_t>(threads, count))) {
    while (!queue.wait_for_workers(std::chrono::milliseconds(250))) {
      watch(queue.done());
      // A signal wakes only one thread, and each may be waiting for a child process.
      if (is_interrupted()) queue.signal_workers(interrupting_signal());
    }
  } else {
    queue.work();
  }
  queue.join();
  throw_if_interrupted();
  queue.throw_if_failed();
}

}  // namespace warpsim
