#include "frontend/runtime/host_functions.hpp"

#include <chrono>
#include <future>

#include "frontend/runtime/host_time.hpp"
#include "frontend/runtime/kernel_output.hpp"
#include "frontend/runtime/report.hpp"

namespace warpsim::runtime {
namespace {

constexpr std::chrono::seconds kSuspiciouslyLong{10};

thread_local const Milestone* own_start = nullptr;  // null outside a host function

std::future<void>& running() {
  static auto& function = *new std::future<void>;  // never destroyed, which would wait for it
  return function;
}

}  // namespace

void start_host_function(std::function<void()> function, const Milestone& start) {
  finish_host_function();
  flush_kernel_output();
  running() = std::async(std::launch::async, [function = std::move(function), start] {
    own_start = &start;
    prepare_clocks();
    function();
  });
}

void finish_host_function() {
  if (!running().valid()) return;
  if (running().wait_for(kSuspiciouslyLong) == std::future_status::timeout) {
    warn_once(
        "a host function has not returned; if it waits until later work has been submitted, it never will");
  }
  running().get();
}

bool is_host_function_running() { return running().valid(); }

bool is_in_host_function() { return own_start != nullptr; }

const Milestone& host_function_start() { return *own_start; }

}  // namespace warpsim::runtime
