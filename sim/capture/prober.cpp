#include "sim/capture/prober.hpp"

#include <algorithm>

#include "sim/support/checksum.hpp"

namespace warpsim::capture {
namespace {

using trace::AddressRange;

static_assert(emulator::Pager::kPageBytes == kPageBytes,
              "so that equal pages of two launches are stored once");

// Of one kernel. It bounds the time that a launch takes to turn out to be new.
constexpr std::size_t kMostRemembered = 256;

std::uint64_t checksum_at(const AddressRange& range, const emulator::FetchMemory& fetch) {
  std::string bytes(range.bytes, '\0');
  fetch(range.address, std::as_writable_bytes(std::span(bytes)));
  return checksum(bytes);
}

/// What both hold, in pieces. Those grow, since memory that differs mostly does so from its start.
std::vector<AddressRange> pieces_of(const std::vector<AddressRange>& some,
                                    const std::vector<AddressRange>& others) {
  constexpr std::uint64_t kLargest = 4 << 20;
  std::vector<AddressRange> pieces;
  for (const AddressRange& one : some) {
    for (const AddressRange& other : others) {
      const std::uint64_t end = std::min(one.end(), other.end());
      for (std::uint64_t at = std::max(one.address, other.address), bytes = 4 << 10; at < end;
           at += pieces.back().bytes, bytes = std::min(4 * bytes, kLargest))
        pieces.push_back({at, std::min(bytes, end - at)});
    }
  }
  return pieces;
}

}  // namespace

std::vector<AddressRange> Prober::examine(Launch& launch, const Subject& subject) {
  latest_.reset();
  const emulator::FunctionId function = kernels_.load(launch, [&] { return subject.cubin; });
  mirror(subject.allocations);
  for (const Stored& earlier : stored_[function]) {
    if (is_repeat(earlier, launch, subject)) return {};
  }

  emulator::Probe probe;
  kernels_.run(function, [&] {
    probe = kernels_.device.probe(function, launch.shape, std::as_bytes(std::span(subject.parameters)),
                                  launch.resident_blocks, subject.fetch);
  });
  // So that the host holds only one launch's pages.
  for (const AddressRange& run : probe.reached) {
    if (const auto allocation = kernels_.device.find_allocation(run.address)) {
      kernels_.device.release(allocation->address);
      placed_.erase(allocation->address);
    }
  }
  if (reuse_ && probe.repeats) {
    latest_ = {function, {launch.number, launch.shape, launch.resident_blocks, *probe.repeats}};
    for (const AddressRange& piece : pieces_of(probe.repeats->steering_memory, probe.reached))
      latest_->second.steering.push_back({piece, checksum_at(piece, subject.fetch)});
  }
  return probe.reached;
}

void Prober::keep_latest() {
  if (!latest_) return;
  std::deque<Stored>& launches = stored_[latest_->first];
  launches.push_front(std::move(latest_->second));
  if (launches.size() > kMostRemembered) launches.pop_back();
  latest_.reset();
}

/// Gives the emulator the GPU's allocations, without their bytes.
void Prober::mirror(const std::vector<AddressRange>& allocations) {
  std::erase_if(placed_, [&](const auto& placed) {
    const auto same = std::ranges::lower_bound(allocations, placed.first, {}, &AddressRange::address);
    const bool stays = same != allocations.end() && *same == AddressRange{placed.first, placed.second};
    if (!stays) kernels_.device.release(placed.first);
    return !stays;
  });
  for (const auto& [address, bytes] : allocations) {
    if (!placed_.contains(address) && kernels_.device.place({address, bytes}) != nullptr)
      placed_[address] = bytes;
  }
}

bool Prober::is_repeat(const Stored& earlier, Launch& launch, const Subject& subject) const {
  if (earlier.shape != launch.shape || earlier.resident_blocks != launch.resident_blocks) return false;
  const emulator::DeviceMemory& memory = kernels_.device.memory();
  const auto moves = earlier.conditions.moves_for(std::as_bytes(std::span(subject.parameters)), memory);
  if (!moves) return false;
  const trace::Relocation moved(*moves);
  const auto is_unchanged = [&](const Piece& piece) {
    const AddressRange here{moved(piece.range.address), piece.range.bytes};
    const emulator::Allocation* allocation = memory.find(here.address);
    return allocation != nullptr && allocation->holds(here.address, here.bytes) &&
           checksum_at(here, subject.fetch) == piece.checksum;
  };
  if (!std::ranges::all_of(earlier.steering, is_unchanged)) return false;
  launch.repeats = earlier.number;
  launch.moves = *moves;
  return true;
}

}  // namespace warpsim::capture
