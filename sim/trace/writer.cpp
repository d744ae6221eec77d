#include "sim/trace/writer.hpp"

#include <algorithm>
#include <utility>

#include "sim/support/bits.hpp"
#include "sim/trace/chunk_file.hpp"
#include "sim/trace/index.hpp"
#include "sim/trace/lone_launch.hpp"
#include "sim/trace/shape_table.hpp"

namespace warpsim::trace {
namespace {

// Replay holds about one segment for each resident block, and the chunks that those lie in.
constexpr std::size_t kSegmentBytesPerWarp = 4 << 10;
constexpr std::size_t kChunkBytes = 64 << 10;

}  // namespace

/// Packs the segments of one launch into chunks.
class LaunchEncoder {
 public:
  LaunchEncoder(ChunkWriter& file, std::span<const Payload> payloads, unsigned warps)
      : file_(file), payloads_(payloads), warps_(warps), shapes_(payloads.size()) {}

  std::vector<WarpRecorder> make_recorders() { return {warps_, WarpRecorder(payloads_, shapes_)}; }

  /// Returns the bytes to append the segment's streams to.
  std::string& begin_segment(std::uint64_t block, std::uint32_t warps) {
    if (chunk_.size() >= kChunkBytes) write_chunk();
    index_.segments.push_back({static_cast<std::uint32_t>(block), warps,
                               static_cast<std::uint32_t>(index_.chunks.size()),
                               static_cast<std::uint32_t>(chunk_.size())});
    return chunk_;
  }

  std::uint64_t finish() {
    write_chunk();
    index_.shapes = shapes_.take();
    std::ranges::stable_sort(index_.segments, {}, &Segment::block);
    return file_.add(encode(index_));
  }

 private:
  void write_chunk() {
    index_.chunks.push_back(file_.add(chunk_));
    chunk_.clear();
  }

  ChunkWriter& file_;
  std::span<const Payload> payloads_;
  unsigned warps_;
  ShapeTable shapes_;
  LaunchIndex index_;
  std::string chunk_;
};

BlockRecorder::BlockRecorder(LaunchEncoder& launch, std::uint64_t block)
    : launch_(&launch), block_(block), warps_(launch.make_recorders()) {}

void BlockRecorder::flush_if_large() {
  std::size_t settled = 0;
  for (const WarpRecorder& warp : warps_) settled += warp.settled_size();
  if (settled >= kSegmentBytesPerWarp * warps_.size()) flush();
}

void BlockRecorder::finish() {
  for (WarpRecorder& warp : warps_) warp.unmark();
  flush();
}

void BlockRecorder::flush() {
  std::uint32_t present = 0;
  for (unsigned warp = 0; warp < warps_.size(); ++warp) {
    if (warps_[warp].settled_size() != 0) present |= 1U << warp;
  }
  std::string& segment = launch_->begin_segment(block_, present);
  for (const unsigned warp : SetBits(present)) warps_[warp].move_settled_to(segment);
}

struct TraceWriter::State {
  std::unique_ptr<ChunkWriter> file;
  std::filesystem::path lone_folder;  // empty if there is one file
  unsigned launches = 0;
  Index index;
  std::vector<std::vector<Payload>> payloads;  // by kernel
  std::unique_ptr<LaunchEncoder> launch;
};

TraceWriter::TraceWriter(const std::filesystem::path& path, Target target, Layout layout)
    : state_(std::make_unique<State>()) {
  if (layout == Layout::OneFile) {
    state_->file = std::make_unique<ChunkWriter>(path);
  } else {
    state_->lone_folder = std::filesystem::absolute(path).parent_path();
  }
  state_->index.target = std::move(target);
}

TraceWriter::~TraceWriter() = default;

std::uint32_t TraceWriter::add_kernel(Kernel kernel) {
  state_->payloads.push_back(payloads(parse_code(kernel)));
  state_->index.kernels.push_back(std::move(kernel));
  return static_cast<std::uint32_t>(state_->index.kernels.size() - 1);
}

std::uint32_t TraceWriter::add_command(Command command) {
  finish_launch();
  if (command.kind == CommandKind::Launch) {
    check_size(command.launch);
    ++state_->launches;
    if (!state_->lone_folder.empty())
      state_->file = std::make_unique<ChunkWriter>(lone_file(state_->lone_folder, state_->launches));
    state_->launch = std::make_unique<LaunchEncoder>(
        *state_->file, state_->payloads.at(command.launch.kernel), command.launch.warps_per_block());
  }
  state_->index.commands.push_back(std::move(command));
  state_->index.launch_chunks.push_back(0);
  return static_cast<std::uint32_t>(state_->index.commands.size() - 1);
}

BlockRecorder TraceWriter::begin_block(std::uint64_t block) { return {*state_->launch, block}; }

void TraceWriter::finish() {
  finish_launch();
  if (state_->lone_folder.empty()) state_->file->finish(encode(state_->index));
}

void TraceWriter::finish_launch() {
  if (!state_->launch) return;
  Index& index = state_->index;
  index.launch_chunks.back() = state_->launch->finish();
  state_->launch.reset();
  if (state_->lone_folder.empty()) return;
  Command command{.launch = index.commands.back().launch, .launches_left_out = state_->launches - 1};
  const Kernel& kernel = index.kernels[std::exchange(command.launch.kernel, 0)];
  state_->file->finish(encode(Index{index.target, {kernel}, {command}, {index.launch_chunks.back()}}));
  announce({state_->launches, kernel.name, command.launch.grid.count(),
            lone_file(state_->lone_folder, state_->launches)});
}

}  // namespace warpsim::trace
