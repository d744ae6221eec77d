#include "tools/cli/workload.hpp"

#include <algorithm>

#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "tools/tracing/tracer.hpp"

namespace warpsim::cli {
namespace {

namespace fs = std::filesystem;

bool is_cuda_source(const std::string& file) { return file.ends_with(".cu"); }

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
  return files_[0];
}

void Workload::trace(const config::Config& gpu, const fs::path& trace) const {
  const TemporaryDirectory folder;
  std::vector<std::string> command = command_;
  if (!files_.empty()) {
    const fs::path program = folder.path() / fs::path(*std::ranges::find_if(files_, is_cuda_source)).stem();
    tracing::compile({files_.begin(), files_.end()}, gpu.architecture, CLI::detail::split_up(nvcc_flags_),
                     program);
    command.insert(command.begin(), program);
  }
  tracing::trace_program(command, gpu, trace);
}

void Workload::protect_inputs(const fs::path& output) const {
  std::vector<std::string> inputs = files_;
  inputs.insert(inputs.end(), command_.begin(), command_.end());
  for (const std::string& input : inputs) {
    std::error_code ignored;
    if (fs::equivalent(input, output, ignored))
      throw InputError("{} is an input; write elsewhere", output.string());
  }
  if (is_cuda_source(output)) throw InputError("{} looks like CUDA source; write elsewhere", output.string());
}

}  // namespace warpsim::cli
