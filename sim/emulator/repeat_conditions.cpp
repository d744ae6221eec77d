#include "sim/emulator/repeat_conditions.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "sim/emulator/origins.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

constexpr u8 kFixed = kFollowedPointers;
constexpr u64 kLine = trace::Buffer::kLineBytes;
// Allocators promise no more, so no kernel can choose its path by more.
constexpr u64 kPointerAlignment = 256;

/// Pointers by their numbers, and kFixed.
class Groups {
 public:
  Groups() { std::iota(leaders_.begin(), leaders_.end(), 0); }

  u8 of(unsigned member) const { return leaders_[member]; }
  /// Takes a bit for each member.
  void join(u32 members) {
    u8 leader = 0;
    for (const unsigned member : SetBits(members)) leader = std::max(leader, leaders_[member]);
    for (const unsigned member : SetBits(members))
      std::ranges::replace(leaders_, u8{leaders_[member]}, leader);
  }

 private:
  std::array<u8, kFixed + 1> leaders_{};
};

struct Stretch {
  u64 address = 0, end = 0;
  u32 members = 0;
};

/// Joins those that overlap.
std::vector<Stretch> merged(std::vector<Stretch> stretches) {
  std::ranges::sort(stretches, {}, &Stretch::address);
  std::vector<Stretch> apart;
  for (const Stretch& next : stretches) {
    if (apart.empty() || next.address >= apart.back().end) apart.push_back(next);
    apart.back().end = std::max(apart.back().end, next.end);
    apart.back().members |= next.members;
  }
  return apart;
}

/// What the launch stores where it also loads something that steers it, steers it too.
std::vector<Stretch> steering_loads(const std::vector<const Site*>& sites, Origins& steering,
                                    Groups& groups) {
  std::vector<Stretch> loads;
  for (Origins known = ~steering; known != steering;) {
    known = steering;
    loads.clear();
    for (const Site* site : sites) {
      if ((site->loaded.get() & known) != 0) loads.push_back({site->first, site->end});
    }
    loads = merged(std::move(loads));
    for (const Site* site : sites) {
      const auto overlaps = [&](const Stretch& load) {
        return load.address < site->end && site->first < load.end;
      };
      if (std::ranges::none_of(loads, overlaps)) continue;
      steering |= site->stored.get();
      // What comes back from memory is no longer known to be a pointer.
      groups.join((site->stored.get() & kPointers) | bit(kFixed));
    }
  }
  return loads;
}

}  // namespace

std::optional<RepeatConditions> RepeatConditions::find(const Steering& steering,
                                                       std::span<const std::byte> parameters,
                                                       std::span<const trace::AddressRange> constants) {
  Groups groups;
  for (const OriginSet& partners : steering.partners) groups.join(partners.get());
  std::vector<const Site*> sites;
  std::vector<Stretch> buffers;
  for (const Site& site : steering.sites) {
    if (site.end == 0) continue;
    sites.push_back(&site);
    buffers.push_back({site.first / kLine * kLine, round_up(site.end.load(), kLine),
                       site.pointers.get() | u32{site.is_fixed} << kFixed});
  }
  for (const auto& [address, bytes] : constants) buffers.push_back({address, address + bytes, 1U << kFixed});
  buffers = merged(std::move(buffers));
  for (const Stretch& buffer : buffers) groups.join(buffer.members);

  RepeatConditions conditions;
  conditions.steering_memory.assign(constants.begin(), constants.end());
  Origins origins = steering.origins.get();
  for (const Stretch& load : steering_loads(sites, origins, groups))
    conditions.steering_memory.push_back({load.address, load.end - load.address});
  if ((origins & kChance) != 0) return std::nullopt;

  for (const Stretch& buffer : buffers)
    conditions.buffers_.push_back({buffer.address, buffer.end, groups.of(std::countr_zero(buffer.members))});
  for (u32 offset = 0; offset < parameters.size(); ++offset) {
    if (steering.is_read[offset].get() == 0) continue;
    const Origins pointer = steering.parameters[offset / sizeof(u64)];
    const u32 start = offset - offset % sizeof(u64);
    if (pointer == 0) {
      conditions.scalars_.emplace_back(offset, parameters[offset]);
    } else if ((pointer & origins) != 0 &&
               (conditions.pointers_.empty() || conditions.pointers_.back().offset != start)) {
      const unsigned number = std::countr_zero(pointer);
      conditions.pointers_.push_back({start, steering.pointers[number], groups.of(number)});
    }
  }
  return conditions;
}

std::optional<std::vector<trace::Move>> RepeatConditions::moves_for(std::span<const std::byte> parameters,
                                                                    const DeviceMemory& memory) const {
  for (const auto& [offset, value] : scalars_) {
    if (parameters[offset] != value) return std::nullopt;
  }
  std::array<std::optional<u64>, kFixed + 1> distances;
  distances[kFixed] = 0;
  for (const Pointer& pointer : pointers_) {
    u64 value = 0;
    std::memcpy(&value, &parameters[pointer.offset], sizeof value);
    const u64 distance = value - pointer.value;
    if (!memory.is_pointer(value) || distance % kPointerAlignment != 0 ||
        distances[pointer.group].value_or(distance) != distance)
      return std::nullopt;
    distances[pointer.group] = distance;
  }

  std::vector<trace::Move> moves;
  std::vector<Stretch> places;
  for (const Buffer& buffer : buffers_) {
    const u64 distance = distances[buffer.group].value_or(0);
    if (distance != 0) moves.push_back({buffer.address, buffer.end - buffer.address, distance});
    places.push_back({buffer.address + distance, buffer.end + distance});
  }
  // Where buffers have come to overlap, the launch may read what it has written.
  if (merged(std::move(places)).size() != buffers_.size()) return std::nullopt;
  return moves;
}

}  // namespace warpsim::emulator
