#include "sim/support/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace warpsim {
namespace {

std::atomic<int> caught = 0;

}  // namespace

void catch_interrupts() {
  // Without SA_RESTART, so that a wait for a child process notices.
  struct sigaction action = {};
  action.sa_handler = [](int signal) { caught = signal; };
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

int interrupting_signal() { return caught.load(std::memory_order_relaxed); }

void exit_as_interrupted() {
  std::fflush(nullptr);
  std::signal(caught, SIG_DFL);
  std::raise(caught);
  std::_Exit(128 + caught);
}

}  // namespace warpsim
