#include "frontend/runtime/api.hpp"

#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "frontend/runtime/context.hpp"
#include "frontend/runtime/host_functions.hpp"
#include "frontend/runtime/host_time.hpp"
#include "frontend/runtime/report.hpp"

namespace warpsim::runtime {

namespace {

std::recursive_mutex
    api_mutex;  // recursive, for a destructor that makes a call after the others are shut out

/// Of the calls that the thread is in, since some are made of others.
struct Depth {
  Depth() { ++calls; }
  Depth(const Depth&) = delete;
  Depth& operator=(const Depth&) = delete;
  ~Depth() { --calls; }

  static inline thread_local unsigned calls = 0;
};

// Before a call as well as after it, so that the trace does not depend on when the watching thread looks.
void release_held_work() {
  if (Depth::calls == 1) release_work_of_context();
}

thread_local bool is_for_kernel = false;
std::atomic<bool> is_driver_started = false;

}  // namespace

void shut_out_other_threads() {
  // No work runs during a host function, and the thread that waits for it holds the lock.
  if (!is_in_host_function()) api_mutex.lock();
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

bool& has_used_device() {
  thread_local bool has_used = false;
  return has_used;
}

bool has_started_driver() { return is_driver_started; }

void start_driver() {
  if (Depth::calls == 0) is_driver_started = true;
}

void ask_for_kernel(const std::function<void()>& query) {
  is_for_kernel = true;
  query();
}

cudaError_t api(const std::function<void()>& body) {
  start_driver();
  return api_without_driver(body);
}

cudaError_t api_without_driver(const std::function<void()>& body) {
  if (std::exchange(is_for_kernel, false)) {
    body();
    return cudaSuccess;
  }
  if (is_in_host_function()) return last_error() = cudaErrorNotPermitted;
  const std::lock_guard lock(api_mutex);
  const HiddenTime hidden;
  const Depth depth;
  try {
    release_held_work();
    body();
    release_held_work();
    prepare_clocks();
    return cudaSuccess;
  } catch (const CudaError& error) {
    return last_error() = error.code;
  } catch (const std::exception&) {
    stop_for_current_exception();
  }
}

cudaError_t api_query(const std::function<cudaError_t()>& body) {
  cudaError_t answer = cudaSuccess;
  const cudaError_t error = api([&] { answer = body(); });
  return error != cudaSuccess ? error : answer;
}

void let_others_call(std::chrono::milliseconds time) {
  show_time([&] {
    for (unsigned call = 0; call < Depth::calls; ++call) api_mutex.unlock();
    std::this_thread::sleep_for(time);
    for (unsigned call = 0; call < Depth::calls; ++call) api_mutex.lock();
  });
}

void api_if_free(bool must_run, const std::function<void()>& body) {
  const std::unique_lock lock(api_mutex, std::try_to_lock);
  if (lock.owns_lock() || must_run) api_without_driver(body);
}

}  // namespace warpsim::runtime
