#include "frontend/runtime/host_time.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <mutex>
#include <utility>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/host_functions.hpp"
#include "frontend/runtime/python_bookkeeping.hpp"
#include "frontend/runtime/report.hpp"

namespace warpsim::runtime {
namespace {

using Nanoseconds = std::int64_t;

constexpr Nanoseconds kCoarsestTick = 20'000'000;

/// The share of one real clock that warpsim has taken. After a call, the program runs slowly until it has
/// refilled the processor's caches, and that is warpsim's time too: a launch would otherwise show several
/// microseconds more.
class Taken {
 public:
  constexpr explicit Taken(Nanoseconds total = 0) : total_(total) {}

  Nanoseconds until(Nanoseconds now) const {
    const Nanoseconds passed = std::max<Nanoseconds>(0, now - since_);
    // The clock creeps on during the refill, so that no two readings are the same.
    return total_ + (is_taking_ ? passed : std::min(passed, refill_) * 31 / 32);
  }

  void start(Nanoseconds now) {
    total_ = until(now);
    refill_ -= std::min(refill_, now - since_);
    since_ = now;
    is_taking_ = true;
  }

  void stop(Nanoseconds now) {
    total_ = until(now);
    refill_ = std::min(refill_ + now - since_, kLongestRefill);
    since_ = now;
    is_taking_ = false;
  }

 private:
  static constexpr Nanoseconds kLongestRefill = 25'000;

  Nanoseconds total_, since_ = 0, refill_ = 0;
  bool is_taking_ = false;
};

// Clocks are read before any constructor has run, so all of this is initialised at compile time.
std::mutex taken_mutex;
std::recursive_mutex asking;
Taken wall_taken, process_taken;
std::array<Nanoseconds, CLOCK_TAI + 1> latest_readings{};
thread_local Taken thread_taken;
std::atomic<Nanoseconds> simulated_time = 0;
std::atomic<bool> is_stale = false, may_fault = false, may_ask = true;
std::atomic<bool> has_launched = false, was_time_read = false;
std::atomic<bool> has_own_allocator = false;
Nanoseconds own_code_time = 0;        // at the start of the running call
thread_local unsigned own_depth = 0;  // above 0, the thread runs warpsim's code, which sees the real clocks

/// What a thread has done since it last submitted or awaited work.
enum class Since : std::uint8_t { NeverCalled, Nothing, Slept, ReadClock };
thread_local Since since_call = Since::NeverCalled;

Nanoseconds real_time(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// The wall clock is the outermost, so that it hides the reading of the other two, which takes system calls.
void start_taking() {
  const std::scoped_lock lock(taken_mutex);
  const Nanoseconds now = real_time(CLOCK_MONOTONIC);
  wall_taken.start(now);
  own_code_time = now - wall_taken.until(now);
  process_taken.start(real_time(CLOCK_PROCESS_CPUTIME_ID));
  thread_taken.start(real_time(CLOCK_THREAD_CPUTIME_ID));
}

void stop_taking() {
  const std::scoped_lock lock(taken_mutex);
  thread_taken.stop(real_time(CLOCK_THREAD_CPUTIME_ID));
  process_taken.stop(real_time(CLOCK_PROCESS_CPUTIME_ID));
  wall_taken.stop(real_time(CLOCK_MONOTONIC));
}

void ask_for_host_time() {
  const std::scoped_lock lock(asking);
  if (is_stale && may_ask) context().timeline.ask();
}

/// A host function may use the timeline, since all else that changes it first waits for the function's end.
void catch_up_in_host_function() {
  try {
    const std::scoped_lock lock(asking);
    const RealClocks own;
    context().timeline.host_waits_for(host_function_start());
    ask_for_host_time();
  } catch (...) {
    stop_for_current_exception();
  }
}

void catch_up() {
  if (!may_ask || has_own_allocator) return;
  if (is_in_host_function()) return catch_up_in_host_function();
  if (!is_stale && !may_fault) return;
  // A thread that only looks on must not wait for another's launch.
  api_if_free(since_call == Since::Nothing || since_call == Since::Slept, [] {
    context().migrate_to_host();
    ask_for_host_time();
  });
}

// Looking at the stack takes long and allocates, so it is done only where the answer could spare a
// simulation.
bool is_bookkeeping(const void* reader) {
  const bool matters = is_stale || (has_launched && !was_time_read);
  if (!matters || !may_ask || has_own_allocator) return false;
  const RealClocks own;
  return is_python_bookkeeping(reader);
}

bool is_replaced(const char* symbol, const char* library) {
  void* usual = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return usual != nullptr && dlsym(RTLD_DEFAULT, symbol) != dlsym(usual, symbol);
}

// Asking the timing model allocates. Other allocators than the C library's read clocks while they hold their
// locks, so in a program that has one, each call asks as it ends and a clock never does.
[[gnu::constructor]] void look_for_allocator() {
  constexpr const char* kOperatorNew = "_Znwm";
  has_own_allocator = is_replaced("malloc", LIBC_SO) || is_replaced(kOperatorNew, "libstdc++.so.6");
}

// A child has its own processor time, and cannot use its parent's timeline.
[[gnu::constructor]] void watch_forks() {
  pthread_atfork([] { taken_mutex.lock(); }, [] { taken_mutex.unlock(); },
                 [] {
                   may_ask = false;
                   const RealClocks own;
                   wall_taken = Taken(wall_taken.until(real_time(CLOCK_MONOTONIC)));
                   process_taken = thread_taken = Taken(simulated_time);
                   taken_mutex.unlock();
                 });
}

}  // namespace

RealClocks::RealClocks() { ++own_depth; }
RealClocks::~RealClocks() { --own_depth; }

void show_time(const std::function<void()>& wait) {
  stop_taking();
  wait();
  start_taking();
}

HiddenTime::HiddenTime() {
  if (own_depth++ == 0) start_taking();
}

HiddenTime::~HiddenTime() {
  if (own_depth == 1) stop_taking();
  --own_depth;
}

double own_code_seconds() {
  const std::scoped_lock lock(taken_mutex);
  return static_cast<double>(own_code_time) * 1e-9;
}

void note_that_time_passes() {
  is_stale = true;
  since_call = Since::Nothing;
}

void prepare_clocks() {
  if (!has_own_allocator || !may_ask) return;
  if (is_in_host_function()) return catch_up_in_host_function();
  // A host function that is running prepares them itself, and until it ends has the timeline.
  if (!is_host_function_running()) ask_for_host_time();
}

bool has_let_time_pass() { return since_call != Since::Nothing; }

void note_first_launch() { has_launched = true; }

// Before its first launch, a program can only be seeding its random numbers.
void note_that_time_was_read() {
  if (has_launched) was_time_read = true;
}

bool has_read_time() { return was_time_read; }

void note_managed_memory() { may_fault = true; }

void set_simulated_host_time(double seconds) {
  simulated_time = std::llround(seconds * 1e9);
  is_stale = false;
}

void stop_simulated_host_time() { may_ask = false; }

}  // namespace warpsim::runtime

using namespace warpsim::runtime;

bool warpsim_read_clock(clockid_t clock, std::int64_t* nanoseconds, const void* reader) {
  // Negative numbers name the clocks of other processes and of devices.
  if (own_depth != 0 || clock < 0 || clock > CLOCK_TAI) return false;
  const bool has_called = since_call != Since::NeverCalled;
  if (!is_bookkeeping(reader)) {
    catch_up();
    note_that_time_was_read();
    if (has_called) since_call = Since::ReadClock;
  }
  const RealClocks own;
  const std::scoped_lock lock(taken_mutex);
  const Nanoseconds real = real_time(clock);
  // CUDA spins while it waits, so the wait counts as processor time too.
  if (clock == CLOCK_PROCESS_CPUTIME_ID) {
    *nanoseconds = real - process_taken.until(real) + simulated_time;
  } else if (clock == CLOCK_THREAD_CPUTIME_ID) {
    *nanoseconds = real - thread_taken.until(real) + (has_called ? simulated_time.load() : 0);
  } else {
    const Nanoseconds now = clock == CLOCK_MONOTONIC ? real : real_time(CLOCK_MONOTONIC);
    *nanoseconds = real - wall_taken.until(now) + simulated_time;
    // The two real readings are not quite at the same time, which must not show as a step back.
    Nanoseconds& latest = latest_readings.at(clock);
    if (*nanoseconds < latest && latest - *nanoseconds < kCoarsestTick) *nanoseconds = latest;
    latest = *nanoseconds;
  }
  return true;
}

void warpsim_note_sleep() {
  if (since_call == Since::Nothing && own_depth == 0) since_call = Since::Slept;
}

std::int64_t warpsim_clock_lag() {
  if (own_depth != 0) return 0;
  const RealClocks own;
  const std::scoped_lock lock(taken_mutex);
  return wall_taken.until(real_time(CLOCK_MONOTONIC)) - simulated_time;
}
