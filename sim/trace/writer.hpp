#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "sim/trace/program.hpp"
#include "sim/trace/warp_recorder.hpp"

namespace warpsim::trace {

class LaunchEncoder;

/// Records the warps of one block. Any number of blocks may be open at once, and finish in any order.
class BlockRecorder {
 public:
  BlockRecorder(LaunchEncoder& launch, std::uint64_t block);

  WarpRecorder& warp(unsigned index) { return warps_[index]; }
  /// Call between steps, now and then, and run the block's warps by turns: this bounds memory here and in
  /// replay.
  void flush_if_large();
  void finish();

 private:
  void flush();

  LaunchEncoder* launch_;
  std::uint64_t block_;
  std::vector<WarpRecorder> warps_;
};

/// Writes a trace file, which appears under its name only after `finish`.
class TraceWriter {
 public:
  enum class Layout : std::uint8_t {
    OneFile,
    LoneLaunches,  // beside `path`, each announced as it ends; see sim/trace/lone_launch.hpp
  };

  TraceWriter(const std::filesystem::path& path, Target target, Layout layout = Layout::OneFile);
  ~TraceWriter();

  std::uint32_t add_kernel(Kernel kernel);
  /// Returns the command's number. After a launch, record every block of its grid before the next command.
  std::uint32_t add_command(Command command);
  /// A block of the latest launch, numbered x first.
  BlockRecorder begin_block(std::uint64_t block);
  /// After its last block. The next command implies it.
  void finish_launch();
  void finish();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace warpsim::trace
