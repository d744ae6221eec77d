// Runs text traces on tests/fixtures/round.yaml.
#pragma once

#include <string>
#include <vector>

#include "sim/config/load.hpp"
#include "sim/gpu/simulate.hpp"
#include "sim/support/files.hpp"

namespace warpsim::test {

using Settings = std::vector<std::string>;

/// What a lone warp adds to its own cycles: 10 each way to the block scheduler, and 2 for its first fetch.
inline constexpr std::uint64_t kStartAndEnd = 22;

inline config::Config round_config(const Settings& settings = {}) {
  return config::load(WARPSIM_SOURCE_DIR "/tests/fixtures/round.yaml", settings);
}

/// Saves a text trace in `folder`, and returns its path.
inline std::filesystem::path write_typed(const TemporaryDirectory& folder, const std::string& text) {
  write_file(folder.path() / "typed.sass", text);
  return folder.path() / "typed.sass";
}

inline metrics::RunResult run_all(const std::string& text, const Settings& settings = {},
                                  const gpu::Options& options = {}) {
  const TemporaryDirectory folder;
  return gpu::simulate(trace::TraceReader(write_typed(folder, text)), round_config(settings), options);
}

inline metrics::KernelResult run(const std::string& text, const Settings& settings = {}) {
  return run_all(text, settings).kernels.at(0);
}

/// The cycles from the first issue until the last warp has left and its writes have landed.
inline std::uint64_t busy(const std::string& text, const Settings& settings = {}) {
  return run(text, settings).cycles - kStartAndEnd;
}

inline std::string repeat(unsigned times, const std::string& body) {
  return "repeat " + std::to_string(times) + "\n" + body + "\nend\n";
}

}  // namespace warpsim::test
