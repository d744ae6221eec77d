#include "tools/cli/workload.hpp"

#include <algorithm>

#include "sim/capture/capture.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/trace/accel_sim/import.hpp"
#include "tools/tracing/tracer.hpp"

namespace warpsim::cli {
namespace {

namespace fs = std::filesystem;

bool is_cuda_source(const std::string& file) { return file.ends_with(".cu"); }

void protect(const std::vector<fs::path>& inputs, const fs::path& output) {
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    if (fs::equivalent(input, output, ignored))
      throw InputError("{} is an input; write elsewhere", output.string());
  }
  if (is_cuda_source(output)) throw InputError("{} looks like CUDA source; write elsewhere", output.string());
}

}  // namespace

void Workload::add_to(CLI::App& command, const std::string& description) {
  command.add_option("files", files_, description)->type_name("FILE");
  command
      .add_option("--nvcc-flags", nvcc_flags_,
                  "More flags for nvcc, as in --nvcc-flags='-DN=512 -use_fast_math'")
      ->type_name("FLAGS");
}

fs::path Workload::given_trace() const {
  if (files_.empty() && command_.empty()) throw InputError("give a trace, FILE.cu or -- PROGRAM; see --help");
  if (std::ranges::any_of(files_, is_cuda_source)) return {};
  if (!nvcc_flags_.empty()) throw InputError("--nvcc-flags needs a .cu file");
  if (files_.empty()) return {};
  if (files_.size() > 1 || !command_.empty()) {
    throw InputError("{} is not a .cu file, and a trace takes no other files or arguments", files_[0]);
  }
  return is_capture() ? "" : files_[0];
}

bool Workload::is_capture() const { return files_.size() == 1 && capture::recognises(files_[0]); }

std::vector<std::string> Workload::program(const config::Config& gpu, const fs::path& folder) const {
  std::vector<std::string> command = command_;
  if (files_.empty()) return command;
  const fs::path program = folder / fs::path(*std::ranges::find_if(files_, is_cuda_source)).stem();
  tracing::compile({files_.begin(), files_.end()}, gpu.architecture, CLI::detail::split_up(nvcc_flags_),
                   program);
  command.insert(command.begin(), program);
  return command;
}

capturing::TracedCapture Workload::trace(const config::Config& gpu, const fs::path& trace,
                                         const trace::LaunchFilter& wanted, unsigned threads) const {
  if (is_capture()) return capturing::trace_capture(files_[0], trace, {wanted, threads});
  const TemporaryDirectory folder;
  tracing::trace_program(program(gpu, folder.path()), gpu, trace, {.threads = threads});
  return {};
}

bool Workload::has_lone_launches() const {
  return given_trace().empty() || trace::accel_sim::recognises(given_trace());
}

capturing::TracedCapture Workload::make_launches(const config::Config& gpu, const fs::path& folder,
                                                 const trace::LaunchFilter& wanted,
                                                 const trace::LaunchSink& sink, unsigned threads) const {
  if (is_capture()) return capturing::trace_captured_launches(files_[0], folder, sink, {wanted, threads});
  if (given_trace().empty()) {
    const TemporaryDirectory for_program;
    tracing::trace_launches(program(gpu, for_program.path()), gpu, folder, sink, {.threads = threads});
  } else {
    trace::accel_sim::import_each(given_trace(), folder, wanted, sink);
  }
  return {};
}

void Workload::protect_inputs(const fs::path& output) const {
  if (const fs::path trace = given_trace(); !trace.empty()) return protect_trace(trace, output);
  if (is_capture()) return protect(capture::files_of(files_[0]), output);
  std::vector<fs::path> inputs(files_.begin(), files_.end());
  inputs.insert(inputs.end(), command_.begin(), command_.end());
  protect(inputs, output);
}

void protect_trace(const fs::path& trace, const fs::path& output) {
  protect(trace::accel_sim::recognises(trace) ? trace::accel_sim::files_of(trace) : std::vector{trace},
          output);
}

}  // namespace warpsim::cli
