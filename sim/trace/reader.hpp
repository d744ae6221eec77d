#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "sim/trace/lone_launch.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::trace {

class ChunkFile;
class ChunkWriter;
class LaunchTrace;

/// The steps of a launch whose LaunchIndex is the chunk at `offset`.
std::unique_ptr<LaunchTrace> open_launch(const ChunkFile& file, std::uint64_t offset, const Kernel& kernel,
                                         const Launch& launch);

/// Gives the offset of the copy's LaunchIndex.
std::uint64_t copy_steps(const ChunkFile& from, std::uint64_t offset, ChunkWriter& to);

/// An open trace. Only its index is in memory; the steps of a block are read when they are needed.
class TraceReader {
 public:
  /// Opens a warpsim trace, a text trace or Accel-Sim's, of which it imports only the launches that are
  /// `wanted`. Throws InputError.
  explicit TraceReader(const std::filesystem::path& path, const LaunchFilter& wanted = {});
  ~TraceReader();

  const Target& target() const { return target_; }
  const std::vector<Kernel>& kernels() const { return kernels_; }
  const std::vector<Command>& commands() const { return commands_; }

  /// Which of the program's launches this command is, from 1. A child has that of its root.
  unsigned launch_number(std::size_t command) const { return launch_numbers_[command]; }

  /// The steps of a launch: see sim/trace/warp_cursor.hpp.
  std::unique_ptr<LaunchTrace> open_launch(std::size_t command) const;

  /// A launch by the host, which must not outlive this.
  LoneLaunch lone_launch(std::size_t command) const;

  /// Writes a warpsim trace of everything, or of the launches that are `wanted` and no copies.
  void save(const std::filesystem::path& path, const LaunchFilter& wanted = {}) const;

 private:
  std::shared_ptr<const ChunkFile> file_;
  Target target_;
  std::vector<Kernel> kernels_;
  std::vector<Command> commands_;
  std::vector<std::uint64_t> launch_chunks_;  // by command
  std::vector<unsigned> launch_numbers_;      // likewise
};

}  // namespace warpsim::trace
