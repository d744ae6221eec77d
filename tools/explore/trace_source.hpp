#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>

#include "sim/config/config.hpp"
#include "sim/gpu/simulate.hpp"
#include "sim/support/files.hpp"
#include "tools/explore/subject.hpp"

namespace warpsim::explore {

/// The traces of one subject. A program is traced again for each GPU on which it might launch other code or
/// grids. Threads may ask at once.
class TraceSource {
 public:
  /// Of a capture, only the `wanted` launches are traced. Traces are kept in `folder`, which must serve this
  /// subject and those launches alone; in a temporary one if it is empty.
  explicit TraceSource(Subject subject, trace::LaunchFilter wanted = {},
                       const std::filesystem::path& folder = {}, bool trace_every_config = false);

  const Subject& subject() const { return subject_; }
  /// Throws InputError or ProgramError, and the same again to whoever asks next.
  std::filesystem::path trace_for(const config::Config& gpu);
  /// Throws Interrupted too, rather than return a part.
  metrics::RunResult simulate(const config::Config& gpu, const gpu::Options& options);

 private:
  using Maker = std::function<void(const std::filesystem::path&)>;

  std::filesystem::path make_once(const std::filesystem::path& file, const Maker& make);
  void trace(const config::Config& gpu, const std::filesystem::path& file);

  Subject subject_;
  trace::LaunchFilter wanted_;
  TemporaryDirectory scratch_;
  std::filesystem::path folder_;
  bool trace_every_config_;
  std::mutex mutex_;
  std::map<std::filesystem::path, std::shared_future<void>> made_;
};

/// Equal for configs whose values are all equal.
std::uint64_t config_checksum(config::Config config);

}  // namespace warpsim::explore
