#include "sim/gpu/launch_pool.hpp"

#include <algorithm>
#include <cmath>

namespace warpsim::gpu {

LaunchPool::LaunchPool(unsigned threads) : threads_(threads), free_threads_(threads) {
  while (workers_.size() < std::min(threads, kMostAtOnce)) workers_.emplace_back([this] { work(); });
}

LaunchPool::~LaunchPool() {
  {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void LaunchPool::add(std::vector<Job> jobs) {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  for (Job& job : jobs) {
    unfinished_work_ += job.work;
    waiting_.push_back(std::move(job));
  }
  changed_.notify_all();
}

void LaunchPool::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return free_threads_ == threads_ && (waiting_.empty() || failure_); });
  if (failure_) std::rethrow_exception(failure_);
}

unsigned LaunchPool::threads_for(const Job& job) const {
  const double share = std::min({job.work / unfinished_work_, job.sm_share, 1.0});
  return std::max(1U, static_cast<unsigned>(std::lround(threads_ * share)));
}

void LaunchPool::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] {
      return abandoned_ || (!waiting_.empty() && threads_for(waiting_.front()) <= 2 * free_threads_);
    });
    if (abandoned_) return;
    const Job job = std::move(waiting_.front());
    waiting_.pop_front();
    const unsigned threads = std::min(threads_for(job), free_threads_);
    free_threads_ -= threads;
    changed_.notify_all();

    lock.unlock();
    std::exception_ptr failure;
    try {
      job.run(threads);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();

    if (failure && !failure_) failure_ = failure;
    if (failure) abandoned_ = true;
    free_threads_ += threads;
    unfinished_work_ -= job.work;
    changed_.notify_all();
  }
}

}  // namespace warpsim::gpu
