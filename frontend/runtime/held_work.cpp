#include "frontend/runtime/held_work.hpp"

#include <algorithm>
#include <filesystem>
#include <future>
#include <optional>
#include <semaphore>
#include <thread>
#include <utility>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/host_functions.hpp"
#include "frontend/runtime/host_time.hpp"
#include "frontend/runtime/report.hpp"

namespace warpsim::runtime {
namespace {

using Clock = std::chrono::steady_clock;
using emulator::Stall;

constexpr std::chrono::milliseconds kPause{1};
/// For a thread of the program's to write what a kernel waits for.
constexpr std::chrono::seconds kPatience{10};

std::ptrdiff_t thread_count() {
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
}

}  // namespace

/// A thread that runs only while another waits for it.
class HeldWork::Task {
 public:
  explicit Task(std::function<void()> work)
      : result_(std::async(std::launch::async, [this, work = std::move(work)] {
          const RealClocks own;
          current = this;
          turn_.acquire();
          std::packaged_task<void()> guarded(work);
          guarded();
          stall.reset();
          turn_over_.release();
          guarded.get_future().get();
        })) {}

  /// Until the work stalls or ends. Throws what it throws.
  void run(bool is_alone) {
    is_alone_ = is_alone;
    turn_.release();
    turn_over_.acquire();
    if (!stall) result_.get();
  }

  bool suspend(Stall cause) {
    stall = cause;
    turn_over_.release();
    turn_.acquire();
    return !is_alone_;
  }

  static inline thread_local Task* current = nullptr;
  std::optional<Stall> stall;

 private:
  std::binary_semaphore turn_{0}, turn_over_{0};
  bool is_alone_ = false;
  std::future<void> result_;
};

struct HeldWork::Entry {
  Uses uses;
  bool may_stall;
  std::function<void()> work;
  bool is_held = false;
  std::unique_ptr<Task> task;  // once it has begun
  Clock::time_point since = Clock::now();

  bool has_stalled(Stall stall) const { return task && task->stall == stall; }
};

bool Uses::conflicts_with(const Uses& other) const {
  if (stream == nullptr && object == nullptr) return true;
  return (stream != nullptr && stream == other.stream) || (is_legacy && other.is_blocking) ||
         (is_blocking && other.is_legacy) ||
         (object != nullptr && object == other.object && !(only_reads && other.only_reads));
}

HeldWork::HeldWork(Timeline& timeline) : timeline_(timeline) {}
HeldWork::~HeldWork() = default;

bool HeldWork::holds_back(const Uses& uses) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) { return uses.conflicts_with(entry.uses); });
}

bool HeldWork::is_first(Entries::const_iterator entry) const {
  return std::none_of(entries_.begin(), entry,
                      [&](const Entry& earlier) { return entry->uses.conflicts_with(earlier.uses); });
}

void HeldWork::submit(const Uses& uses, bool may_stall, std::function<void()> work) {
  const bool is_held = holds_back(uses);
  if (!is_held && !may_stall) return work();
  entries_.push_back({uses, may_stall, std::move(work), is_held});
  if (is_held) {
    if (uses.stream != nullptr) timeline_.add_host_work(trace::CommandKind::Hold);
  } else if (run(std::prev(entries_.end()), false)) {
    return;
  }
  if (!std::exchange(is_watching_, true)) std::thread([this] { watch(); }).detach();
}

/// True if the work has ended, and is gone.
bool HeldWork::run(Entries::iterator entry, bool is_alone) {
  Entries running;  // so that work that fails is gone too
  const auto next = std::next(entry);
  running.splice(running.end(), entries_, entry);
  timeline_.adds_held_work = std::exchange(entry->is_held, true);
  if (entry->may_stall) {
    if (!entry->task) entry->task = std::make_unique<Task>(entry->work);
    entry->task->run(is_alone);
  } else {
    entry->work();
  }
  timeline_.adds_held_work = false;
  const bool has_ended = !entry->task || !entry->task->stall;
  if (has_ended || entry->task->stall == Stall::Waiting) ++moves_;
  if (!has_ended) entries_.splice(next, running);
  if (has_ended) note_that_time_passes();
  return has_ended;
}

bool HeldWork::suspend(Stall stall) { return Task::current != nullptr && Task::current->suspend(stall); }

bool HeldWork::release() {
  // What one piece does may let an earlier one go on.
  for (bool has_moved = false;; has_moved = true) {
    const std::uint64_t before = moves_;
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      const auto tried = entry++;
      if (is_first(tried)) run(tried, false);
    }
    if (moves_ == before) return has_moved;
  }
}

/// A timed loop then runs out, and anything else is reported as a deadlock.
void HeldWork::give_up(Stall stall) {
  const auto entry =
      std::ranges::find_if(entries_, [&](const Entry& each) { return each.has_stalled(stall); });
  if (entry != entries_.end()) run(entry, true);
}

void HeldWork::wait_for(const Uses& uses) {
  if (!holds_back(uses)) return;
  finish_host_function();
  Clock::time_point deadline = Clock::now() + kPatience;
  while (true) {
    // Counted first, since another thread may write the flag and end at any moment.
    const auto own_threads =
        std::ranges::count_if(entries_, [](const Entry& each) { return each.task != nullptr; }) +
        (is_watching_ ? 1 : 0);
    const bool is_only_thread = thread_count() <= own_threads + 1;
    if (release()) deadline = Clock::now() + kPatience;
    if (!holds_back(uses)) return;
    if (std::ranges::any_of(entries_, [](const Entry& each) { return each.has_stalled(Stall::Timed); })) {
      give_up(Stall::Timed);
    } else if (is_only_thread || Clock::now() > deadline) {
      give_up(Stall::Stuck);
    } else {
      let_others_call(kPause);
    }
  }
}

void HeldWork::finish() {
  while (release(), !entries_.empty()) run(entries_.begin(), true);
}

// The host may write a flag, and then wait for the kernel's answer without making any call.
void HeldWork::watch() {
  for (bool goes_on = true; goes_on;) {
    std::this_thread::sleep_for(kPause);
    api([&] {
      goes_on = is_watching_ = !entries_.empty();
      if (!goes_on || Clock::now() < entries_.front().since + kPatience) return;
      give_up(Stall::Timed);
      if (!entries_.empty() && entries_.front().has_stalled(Stall::Stuck))
        warn_once("a kernel has waited for ten seconds for memory that nothing has written");
    });
  }
}

}  // namespace warpsim::runtime
