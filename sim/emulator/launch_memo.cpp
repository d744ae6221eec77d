#include "sim/emulator/launch_memo.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/support/checksum.hpp"
#include "sim/support/hash.hpp"
#include "sim/trace/index.hpp"

namespace warpsim::emulator {
namespace {

constexpr std::size_t kMaxEntries = 1 << 14;
constexpr u64 kMaxSavedBytes = 256 << 20;
// Where a launch reaches little of its buffers, it runs sooner than they are read.
constexpr u64 kFreeBytes = 1 << 20, kBytesPerInstruction = 2048;

u64 checksum_of_bytes(std::span<const std::byte> bytes, u64 so_far = 0) {
  return checksum({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, so_far);
}

u64 key_of(const Grid& grid) {
  constexpr unsigned kUserBank = 3;
  return Hash()
      .add(checksum(trace::encode(trace::Command{.launch = grid.launch})), grid.resident_clusters,
           checksum_of_bytes(grid.parameters), checksum_of_bytes(grid.constants[kUserBank]))
      .value();
}

bool is_worth_checking(const trace::Pattern& pattern, u64 instructions) {
  u64 bytes = 0;
  for (const trace::Buffer& buffer : pattern.buffers) bytes += buffer.bytes;
  return bytes <= kFreeBytes + kBytesPerInstruction * instructions;
}

}  // namespace

bool is_repeatable(const Code& code) {
  const auto reaches_further = [](const isa::Instruction& instruction) {
    // A texture's texels do not lie where its trace has them, and an absolute call may be a system call.
    return isa::info(instruction.opcode).pipe == isa::Pipe::Texture ||
           (instruction.opcode == isa::Opcode::CALL && !instruction.has("REL"));
  };
  const auto reads_grid_id = [](const trace::CodeLine& line) {
    return line.sass.find("c[0x0][0x30]") != std::string::npos;
  };
  return !code.clock_use.is_read && std::ranges::none_of(code.kernel.code, reads_grid_id) &&
         std::ranges::none_of(trace::parse_code(code.kernel), reaches_further);
}

std::optional<LaunchMemo::Effect> LaunchMemo::repeat(const Grid& grid, trace::TraceWriter& writer) {
  running_ = key_of(grid);
  running_inputs_.clear();
  const auto known = entries_.find(running_);
  if (known == entries_.end()) return std::nullopt;
  Entry& entry = known->second;
  // A launch whose inputs keep changing is checked ever more rarely, and twice in a row each time.
  const unsigned misses = entry.misses++;
  if (entry.inputs.empty() && misses != 0 && !std::has_single_bit(misses)) return std::nullopt;
  const auto parts = parts_of(entry.pattern);
  if (!parts || !is_worth_checking(entry.pattern, entry.effect.instructions)) return std::nullopt;

  Hash layout;
  for (const Part& part : *parts) {
    running_inputs_.push_back(checksum_of(part));
    layout.add(part.allocation->address, part.allocation->size);
  }
  running_inputs_.push_back(layout.value());
  if (running_inputs_ != entry.inputs) {
    if (misses != 0 && !std::has_single_bit(misses)) running_inputs_.clear();
    return std::nullopt;
  }
  for (const Output& output : entry.outputs) {
    const Part& part = (*parts)[output.part];
    forget(part.bytes);
    std::ranges::copy(output.bytes, part.bytes.begin());
    remember(part, output.checksum);
  }
  entry.misses = 0;
  writer.finish_as(entry.command, entry.pattern);
  return entry.effect;
}

void LaunchMemo::learn(const Effect& effect, trace::TraceWriter& writer) {
  writer.finish_launch();
  const std::vector<trace::Command>& commands = writer.index().commands;
  const trace::Pattern& pattern = commands.back().launch.pattern;
  const auto parts = parts_of(pattern);
  if (!parts) return forget_all();
  for (const Part& part : *parts) {
    if (part.is_written) forget(part.bytes);
  }

  if (entries_.size() == kMaxEntries) {
    entries_.clear();
    saved_bytes_ = 0;
  }
  Entry& entry = entries_[running_];
  drop_record(entry);
  // The inputs were read where its last run went, which is enough only if this one went there too.
  if (!running_inputs_.empty() && entry.pattern == pattern) record(entry, *parts);
  entry.command = commands.size() - 1;
  entry.pattern = pattern;
  entry.effect = effect;
}

void LaunchMemo::record(Entry& entry, const std::vector<Part>& parts) {
  for (std::size_t number = 0; number < parts.size(); ++number) {
    const Part& part = parts[number];
    if (!part.is_written) continue;
    const u64 after = checksum_of(part);
    if (after == running_inputs_[number]) continue;
    if (saved_bytes_ + part.bytes.size() > kMaxSavedBytes) return drop_record(entry);
    saved_bytes_ += part.bytes.size();
    entry.outputs.push_back({number, {part.bytes.begin(), part.bytes.end()}, after});
  }
  entry.inputs = std::move(running_inputs_);
}

void LaunchMemo::drop_record(Entry& entry) {
  for (const Output& output : std::exchange(entry.outputs, {})) saved_bytes_ -= output.bytes.size();
  entry.inputs.clear();
}

std::optional<std::vector<LaunchMemo::Part>> LaunchMemo::parts_of(const trace::Pattern& pattern) const {
  std::vector<Part> parts;
  for (const trace::Buffer& buffer : pattern.buffers) {
    // A tensor map is traced as its first byte, and may end in the next line.
    const u64 end = buffer.address + buffer.bytes + trace::Buffer::kLineBytes;
    const Allocation* allocation = memory_.find(buffer.address);
    if (allocation == nullptr) allocation = memory_.after(buffer.address);
    for (; allocation != nullptr && allocation->address < end;
         allocation = memory_.after(allocation->address)) {
      if (allocation->is_shared || allocation->was_placed || allocation->region == Region::Host ||
          allocation->region == Region::Managed)
        return std::nullopt;
      const u64 first = std::max(buffer.address, allocation->address) - allocation->address;
      const u64 last = std::min(end - allocation->address, allocation->size);
      parts.push_back({allocation, {allocation->host + first, last - first}, buffer.is_written});
    }
  }
  return parts;
}

u64 LaunchMemo::checksum_of(const Part& part) {
  const auto known = checksums_.find(part.bytes.data());
  if (known != checksums_.end() && known->second.size == part.bytes.size()) return known->second.value;
  const u64 value = checksum_of_bytes(part.bytes);
  remember(part, value);
  return value;
}

void LaunchMemo::remember(const Part& part, u64 value) {
  // The driver and the host write to the other regions without a word.
  if (part.allocation->region != Region::Device) return;
  if (checksums_.size() == kMaxEntries) forget_all();
  checksums_[part.bytes.data()] = {part.bytes.size(), value};
  longest_checksum_ = std::max(longest_checksum_, part.bytes.size());
}

void LaunchMemo::forget(std::span<const std::byte> bytes) {
  const auto place = [](const std::byte* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  const std::uintptr_t first = place(bytes.data());
  for (auto later = checksums_.lower_bound(bytes.data() + bytes.size()); later != checksums_.begin();) {
    const auto range = std::prev(later);
    if (place(range->first) + longest_checksum_ <= first) break;
    later = place(range->first) + range->second.size > first ? checksums_.erase(range) : range;
  }
}

}  // namespace warpsim::emulator
