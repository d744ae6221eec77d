#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warpsim::gpu {

/// Shares the host's threads among launches that do not depend on each other, and starts them in order.
/// Threads gain most on launches of their own, so each launch gets only its share of the unfinished work.
class LaunchPool {
 public:
  struct Job {
    double work = 1;      // in any unit
    double sm_share = 1;  // its blocks over the GPU's SMs
    std::function<void(unsigned threads)> run;
  };

  explicit LaunchPool(unsigned threads);
  ~LaunchPool();

  /// Returns at once. Throws what an earlier job threw.
  void add(std::vector<Job> jobs);
  /// Waits for the jobs. Throws what one threw.
  void wait();
  /// Whether the jobs that are running should give up.
  bool is_abandoned() const { return abandoned_.load(std::memory_order_relaxed); }

 private:
  // Each holds a model of the whole GPU.
  static constexpr unsigned kMostAtOnce = 32;

  unsigned threads_for(const Job& job) const;
  void work();

  const unsigned threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> waiting_;
  double unfinished_work_ = 0;
  unsigned free_threads_;
  std::atomic<bool> abandoned_ = false;
  std::exception_ptr failure_;
  std::vector<std::thread> workers_;
};

}  // namespace warpsim::gpu
