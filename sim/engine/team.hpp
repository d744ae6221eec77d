#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <vector>

namespace warpsim::engine {

/// Threads that do the same tasks round after round. A round ends when its tasks are done, not when every
/// thread has come, so a thread that the system has put aside holds up nothing but the task in its hands.
class Team {
 public:
  /// Called with a task and the number of the thread that does it.
  using Task = std::function<void(unsigned task, unsigned thread)>;
  /// Called alone before each round, with a thread's number. False ends the work.
  using Prepare = std::function<bool(unsigned thread)>;

  /// Returns when `prepare` has said so. Throws what `prepare` or else the lowest task threw.
  static void run(unsigned threads, unsigned tasks, const Prepare& prepare, const Task& task);

 private:
  static constexpr std::uint64_t kOver = ~std::uint64_t{0};

  struct alignas(128) Claim {
    std::atomic<std::uint64_t> round;  // in which the task was last taken
    std::exception_ptr failure;
  };

  Team(unsigned threads, unsigned tasks, const Prepare& prepare, const Task& task)
      : threads_(threads), prepare_(prepare), task_(task), claims_(tasks) {}

  void work(unsigned thread);
  bool attempt(unsigned task, unsigned thread, std::uint64_t round);
  void start_round(unsigned thread, std::uint64_t round);
  std::uint64_t await_round_after(std::uint64_t round) const;

  unsigned threads_;
  const Prepare& prepare_;
  const Task& task_;
  std::vector<Claim> claims_;
  std::exception_ptr failure_;
  std::atomic<bool> has_failed_;
  alignas(128) std::atomic<std::uint64_t> round_;
  alignas(128) std::atomic<unsigned> unfinished_;
};

}  // namespace warpsim::engine
