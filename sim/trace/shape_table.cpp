#include "sim/trace/shape_table.hpp"

#include <bit>
#include <utility>

namespace warpsim::trace {

std::uint32_t ShapeTable::look_up(const Shape& shape) {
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

  // Asked first, since most irregular shapes never come again and this table stays in the host's cache.
  const auto mark = static_cast<std::uint16_t>(hash >> 32);
  if (std::exchange(seen_[(hash >> 48) % seen_.size()], mark) != mark) return kUnlistedShape;
  if (const auto known = by_hash_.find(hash); known != by_hash_.end()) {
    return shapes_[known->second] == shape ? known->second : kUnlistedShape;
  }
  if (shapes_.size() == kMaxShapes) return kUnlistedShape;
  shapes_.push_back(shape);
  return by_hash_[hash] = static_cast<std::uint32_t>(shapes_.size() - 1);
}

}  // namespace warpsim::trace
