#include "frontend/capturing/capture_program.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "frontend/tracing/toolkit.hpp"
#include "sim/capture/capture.hpp"
#include "sim/support/installation.hpp"
#include "sim/trace/lone_launch.hpp"

namespace warpsim::capturing {
namespace {
namespace fs = std::filesystem;

fs::path find_library() {
  fs::path library = installation::library("libwarpsim_capture.so");
  if (fs::exists(library)) return library;
  throw InputError(
      "this build of warpsim cannot capture: that needs Linux, and a CUDA 13 toolkit with CUPTI when warpsim "
      "is "
      "built. ./setup.sh installs one and builds again");
}

/// A folder that only its owner can enter. Unless a launch gets into it, it is left as it was found.
class CaptureFolder {
 public:
  explicit CaptureFolder(fs::path path)
      : path_(std::move(path)), is_new_(mkdir(path_.c_str(), S_IRWXU) == 0) {
    if (!is_new_ && errno != EEXIST)
      throw InputError("{}: cannot make this folder: {}", path_.string(), std::strerror(errno));
    if (!fs::is_directory(path_) || !fs::is_empty(path_))
      throw InputError("{} exists; remove it, or capture into a new folder", path_.string());
    fs::permissions(path_, fs::perms::owner_all);
    capture::JournalWriter::create(path_);
  }
  CaptureFolder(const CaptureFolder&) = delete;
  CaptureFolder& operator=(const CaptureFolder&) = delete;

  ~CaptureFolder() {
    if (!holds_nothing()) return;
    std::error_code ignored;
    for (const fs::path& file : capture::files_of(path_)) fs::remove(file, ignored);
    if (is_new_) fs::remove(path_, ignored);
  }

 private:
  bool holds_nothing() const {
    try {
      return capture::read_journal(path_).launches.empty();
    } catch (const std::exception&) {
      return false;
    }
  }

  fs::path path_;
  bool is_new_;
};

}  // namespace

void CaptureResult::require_success(const std::string& program_name) const {
  const std::string& stop = journal.stopped_because;
  if (!program.succeeded())
    throw ProgramError("{} {}{}{}", program_name, program.ending(),
                       stop.empty() ? "" : ", and the capture had stopped: ", stop);
  if (!stop.empty()) throw InputError("the capture stopped: {}", stop);
  if (!journal.launches.empty()) return;
  if (journal.processes == 0) {
    throw InputError(
        "nothing was captured: {} never started a CUDA driver. Capturing needs a GPU; `warpsim trace` does "
        "not",
        program_name);
  }
  if (!journal.misses.empty()) throw InputError("none of the chosen launches could be captured");
  throw InputError("nothing was captured: {} launched no kernel that the options choose", program_name);
}

CaptureResult capture_program(const std::vector<std::string>& command, capture::Settings settings,
                              ProcessOptions process) {
  trace::launch_filter(settings.kernel);
  for (const char* variable : {"CUDA_INJECTION64_PATH", "NVTX_INJECTION64_PATH"})
    process.environment.emplace_back(variable, find_library());
  if (!settings.all_memory) settings.nvdisasm = tracing::find_tool("nvdisasm");
  const CaptureFolder folder(settings.folder);
  settings.folder = fs::absolute(settings.folder);
  settings.cupti = tracing::find_cupti();
  for (auto& variable : settings.to_environment()) process.environment.push_back(std::move(variable));

  CaptureResult result{run_process(command, process), capture::read_journal(settings.folder)};
  result.journal.has_ended = result.program.succeeded();
  if (result.journal.has_ended) capture::JournalWriter(settings.folder).end(result.journal.launches.size());
  return result;
}

}  // namespace warpsim::capturing
