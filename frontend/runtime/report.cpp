#include "frontend/runtime/report.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "frontend/runtime/kernel_output.hpp"
#include "sim/support/error.hpp"

namespace warpsim::runtime {
namespace {

pid_t folder_owner = 0;

void report_exit_status(int status, void* /*unused*/) {
  if (!owns_process_folder()) return;
  try {
    process_folder().leave(Note::ExitStatus, std::to_string(status & 0xff));
  } catch (...) {
    stop_for_current_exception();
  }
}

void leave_rank(const tracing::ProcessFolder& folder) {
  // Those of Open MPI, MPICH, torchrun and Slurm.
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "RANK", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(variable))
      return folder.leave(Note::Rank, std::to_string(std::strtoul(rank, nullptr, 10)));
  }
}

// Registered before any handler of the program's, so it runs after them all.
[[gnu::constructor]] void watch_exit() { on_exit(report_exit_status, nullptr); }

}  // namespace

tracing::Workspace workspace() {
  const char* path = std::getenv(tracing::Workspace::kVariable);
  if (path == nullptr)
    throw InputError("this CUDA runtime works only under 'warpsim run' or 'warpsim trace'");
  return tracing::Workspace(path);
}

const tracing::ProcessFolder& process_folder() {
  static const tracing::ProcessFolder* const folder = [] {
    const auto* made = new tracing::ProcessFolder(workspace().add_process());
    folder_owner = getpid();
    leave_rank(*made);
    return made;
  }();
  return *folder;
}

bool owns_process_folder() { return folder_owner == getpid(); }

void note_once(Note note) {
  static std::atomic<unsigned> left = 0;
  const unsigned mask = 1U << static_cast<unsigned>(note);
  if ((left.fetch_or(mask) & mask) == 0) process_folder().leave(note, "");
}

void warn_once(std::string_view message) {
  static auto& given = *new std::set<std::string>;  // outlives the program's own destructors
  if (given.emplace(message).second) fmt::print(stderr, "warpsim: note: {}\n", message);
}

void stop(Note reason, std::string_view message) {
  flush_kernel_output();
  std::fflush(stdout);
  try {
    process_folder().leave(reason, message);
  } catch (const std::exception&) {
    fmt::print(stderr, "warpsim: {}\n", message);
  }
  std::_Exit(EXIT_FAILURE);
}

void stop_for_current_exception() {
  try {
    throw;
  } catch (const InputError& error) {
    stop(Note::Refusal, error.what());
  } catch (const ProgramError& error) {
    stop(Note::Fault, error.what());
  } catch (const std::bad_alloc&) {
    stop(Note::Refusal, "this machine has too little memory to trace the program");
  } catch (const std::exception& error) {
    stop(Note::Bug, error.what());
  }
}

}  // namespace warpsim::runtime
