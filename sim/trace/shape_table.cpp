#include "sim/trace/shape_table.hpp"

#include <bit>
#include <utility>

namespace warpsim::trace {
namespace {

constexpr std::size_t kSeenSlots = 1 << 15;

std::uint64_t hash_of(const Shape& shape) {
  // Four chains, so that the multiplications overlap.
  const auto mix = [](std::uint64_t sum, std::uint64_t more) {
    return (std::rotl(sum, 23) + more) * 0x9e3779b97f4a7c15;
  };
  std::array<std::uint64_t, 4> parts{};
  for (unsigned lane = 0; lane < isa::kWarpSize; lane += parts.size()) {
    for (unsigned i = 0; i < parts.size(); ++i)
      parts[i] = mix(parts[i], static_cast<std::uint64_t>(shape.offsets[lane + i]));
  }
  std::uint64_t hash = shape.lanes;
  for (const std::uint64_t part : parts) hash = mix(hash, part);
  return hash;
}

/// True if it was marked already.
bool mark_seen(std::vector<std::uint16_t>& seen, std::uint64_t hash) {
  const auto mark = static_cast<std::uint16_t>(hash >> 32);
  return std::exchange(seen[(hash >> 48) % kSeenSlots], mark) == mark;
}

}  // namespace

std::uint32_t ShapeList::add(const Shape& shape) {
  if (shapes.size() == kMaxShapes) return kUnlistedShape;
  const auto [entry, is_new] = by_hash.try_emplace(hash_of(shape), shapes.size());
  if (is_new) shapes.push_back(shape);
  return is_new ? entry->second : kUnlistedShape;
}

ShapeTable::ShapeTable(ShapeList& listed, bool extends, std::size_t instructions)
    : listed_(&listed), extends_(extends), last_at_pc_(instructions, kUnlistedShape), seen_(kSeenSlots) {
  for (const auto& entry : listed.by_hash) mark_seen(seen_, entry.first);
}

std::uint32_t ShapeTable::look_up(const Shape& shape) {
  // Asked first, since most irregular shapes never come again and this table stays in the host's cache.
  const std::uint64_t hash = hash_of(shape);
  if (!mark_seen(seen_, hash)) return kUnlistedShape;
  if (const auto known = listed_->by_hash.find(hash); known != listed_->by_hash.end()) {
    return listed_->shapes[known->second] == shape ? known->second : kUnlistedShape;
  }
  if (extends_) return listed_->add(shape);
  if (listed_->shapes.size() < kMaxShapes) lacking_.add(shape);
  return kUnlistedShape;
}

}  // namespace warpsim::trace
