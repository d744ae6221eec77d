#include "sim/trace/reader.hpp"

#include <algorithm>
#include <map>

#include "sim/isa/usage.hpp"
#include "sim/support/error.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/accel_sim/import.hpp"
#include "sim/trace/chunk_file.hpp"
#include "sim/trace/index.hpp"
#include "sim/trace/listing.hpp"
#include "sim/trace/text_trace.hpp"
#include "sim/trace/warp_cursor.hpp"

namespace warpsim::trace {
namespace {

std::unique_ptr<ChunkFile> open(const std::filesystem::path& path, const LaunchFilter& wanted) {
  // Telling the formats apart would use up its first bytes.
  if (std::filesystem::is_other(path))
    throw InputError("{}: this is a pipe or a device; give a file", path.string());
  if (ChunkFile::recognises(path)) return std::make_unique<ChunkFile>(path);
  // An open file outlives its name.
  const TemporaryDirectory folder;
  const std::filesystem::path imported = folder.path() / "imported.wst";
  if (listing::recognises(path)) {
    listing::import(path, imported);
  } else if (accel_sim::recognises(path)) {
    accel_sim::import(path, imported, wanted);
  } else {
    import_text(path, imported);
  }
  return std::make_unique<ChunkFile>(imported);
}

void note_missing_hints(Kernel& kernel) {
  const auto may_be_hint = [](const CodeLine& line) {
    return to_upper(line.sass).find("CCTL") != std::string::npos;
  };
  if (std::ranges::none_of(kernel.code, may_be_hint) ||
      std::ranges::none_of(parse_code(kernel), isa::is_line_hint))
    return;
  kernel.lacks_hint_addresses = true;
  kernel.notes.emplace_back("Its trace is too old to say what it prefetches or discards; trace it again.");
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

std::unique_ptr<LaunchTrace> open_launch(const ChunkFile& file, std::uint64_t offset, const Kernel& kernel,
                                         const Launch& launch) {
  return std::make_unique<LaunchTrace>(file, decode_from(file, file.read(offset), decode_launch_index),
                                       payloads(kernel), launch);
}

std::uint64_t copy_steps(const ChunkFile& from, std::uint64_t offset, ChunkWriter& to) {
  LaunchIndex steps = decode_from(from, from.read(offset), decode_launch_index);
  for (std::uint64_t& chunk : steps.chunks) chunk = to.add(from.read(chunk));
  return to.add(encode(steps));
}

TraceReader::TraceReader(const std::filesystem::path& path, const LaunchFilter& wanted)
    : file_(open(path, wanted)) {
  Index index = decode_from(*file_, file_->read_index(), decode_index);
  target_ = std::move(index.target);
  kernels_ = std::move(index.kernels);
  if (file_->version() == 1) std::ranges::for_each(kernels_, note_missing_hints);
  commands_ = std::move(index.commands);
  launch_chunks_ = std::move(index.launch_chunks);
  unsigned launches = 0;
  for (const Command& command : commands_) {
    if (command.is_host_launch()) launches += 1 + command.launches_left_out;
    launch_numbers_.push_back(launches);
  }
}

TraceReader::~TraceReader() = default;

std::unique_ptr<LaunchTrace> TraceReader::open_launch(std::size_t command) const {
  const Launch& launch = commands_.at(command).launch;
  return trace::open_launch(*file_, launch_chunks_[command], kernels_[launch.kernel], launch);
}

LoneLaunch TraceReader::lone_launch(std::size_t command) const {
  LoneLaunch lone{launch_number(command), target_, file_};
  for (Command& member : isolate(tree_of(commands_, command))) {
    const Kernel* kernel = member.kind == CommandKind::Launch ? &kernels_[member.launch.kernel] : nullptr;
    lone.members.push_back({std::move(member), {file_, kernel}, launch_chunks_[command++]});
  }
  return lone;
}

void TraceReader::save(const std::filesystem::path& path, const LaunchFilter& wanted) const {
  ChunkWriter file(path);
  Index index{target_};
  std::map<std::uint32_t, std::uint32_t> kept_kernels;
  std::map<std::uint64_t, std::uint64_t> kept_chunks;
  std::size_t launches = 0;
  unsigned last_kept = 0;
  for (std::size_t number = 0; number < commands_.size(); ++number) {
    Command command = commands_[number];
    const bool is_launch = command.kind == CommandKind::Launch;
    launches += command.is_host_launch() ? 1 : 0;
    if (wanted && command.is_child()) {
      if (last_kept != launch_number(number)) continue;
    } else if (wanted) {
      if (!is_launch || !wanted(launch_number(number), kernels_[command.launch.kernel])) continue;
      command = isolate({&command, 1}).front();
      command.bytes = 0;  // what it faults in depends on the work that is left out
      command.launches_left_out = launch_number(number) - 1 - std::exchange(last_kept, launch_number(number));
    }
    index.launch_chunks.push_back(0);
    if (is_launch) {
      const auto [kept, is_new] = kept_kernels.try_emplace(command.launch.kernel, index.kernels.size());
      if (is_new) index.kernels.push_back(kernels_[command.launch.kernel]);
      command.launch.kernel = kept->second;
      std::uint64_t& kept_steps = kept_chunks[launch_chunks_[number]];
      if (kept_steps == 0) kept_steps = copy_steps(*file_, launch_chunks_[number], file);
      index.launch_chunks.back() = kept_steps;
    }
    index.commands.push_back(std::move(command));
  }
  require_picked(index.kernels.size(), launches);
  file.finish(encode(index));
}

}  // namespace warpsim::trace
