#include "frontend/runtime/rejections.hpp"

#include <thread>
#include <utility>

#include "frontend/runtime/report.hpp"

namespace warpsim::runtime {
namespace {

bool has_reported = false;
std::thread::id unaware_thread;  // the first that has not asked; no thread if all have

}  // namespace

void report_rejected_launch(const std::string& reason) {
  if (!std::exchange(has_reported, true)) process_folder().leave(Note::RejectedLaunch, reason);
  if (unaware_thread != std::thread::id()) return;
  unaware_thread = std::this_thread::get_id();
  process_folder().leave(Note::IgnoredLaunch, reason);
}

void acknowledge_rejected_launch() {
  if (unaware_thread != std::this_thread::get_id()) return;
  unaware_thread = {};
  process_folder().withdraw(Note::IgnoredLaunch);
}

}  // namespace warpsim::runtime
