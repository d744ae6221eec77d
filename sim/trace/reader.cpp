#include "sim/trace/reader.hpp"

#include "sim/support/error.hpp"
#include "sim/trace/chunk_file.hpp"
#include "sim/trace/index.hpp"
#include "sim/trace/text_trace.hpp"
#include "sim/trace/warp_cursor.hpp"

namespace warpsim::trace {
namespace {

std::unique_ptr<ChunkFile> open(const std::filesystem::path& path) {
  if (ChunkFile::recognises(path)) return std::make_unique<ChunkFile>(path);
  // An open file outlives its name.
  const TemporaryDirectory folder;
  import_text(path, folder.path() / "typed.wst");
  return std::make_unique<ChunkFile>(folder.path() / "typed.wst");
}

template <class Decode>
auto decode_from(const ChunkFile& file, const std::string& bytes, Decode decode) {
  try {
    return decode(bytes);
  } catch (const InputError& error) {
    file.damaged(error.what());
  }
}

}  // namespace

TraceReader::TraceReader(const std::filesystem::path& path) : file_(open(path)) {
  Index index = decode_from(*file_, file_->read_index(), decode_index);
  target_ = std::move(index.target);
  kernels_ = std::move(index.kernels);
  commands_ = std::move(index.commands);
  launch_chunks_ = std::move(index.launch_chunks);
  unsigned launches = 0;
  for (const Command& command : commands_) {
    if (command.kind == CommandKind::Launch) launches += 1 + command.launches_left_out;
    launch_numbers_.push_back(launches);
  }
}

TraceReader::~TraceReader() = default;

std::unique_ptr<LaunchTrace> TraceReader::open_launch(std::size_t command) const {
  const Launch& launch = commands_.at(command).launch;
  return std::make_unique<LaunchTrace>(
      *file_, decode_from(*file_, file_->read(launch_chunks_[command]), decode_launch_index),
      payloads(parse_code(kernels_[launch.kernel])), launch.grid.count());
}

}  // namespace warpsim::trace
