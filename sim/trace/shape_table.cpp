#include "sim/trace/shape_table.hpp"

#include <bit>
#include <utility>

namespace warpsim::trace {

std::uint32_t ShapeTable::look_up(const Shape& shape) {
  std::uint64_t hash = shape.lanes;
  for (const std::int64_t offset : shape.offsets) {
    hash = (std::rotl(hash, 23) + static_cast<std::uint64_t>(offset)) * 0x9e3779b97f4a7c15;
  }
  if (const auto known = by_hash_.find(hash); known != by_hash_.end()) {
    return shapes_[known->second] == shape ? known->second : kUnlistedShape;
  }
  const auto mark = static_cast<std::uint32_t>(hash >> 16);
  const bool seen = std::exchange(seen_once_[(hash >> 48) % seen_once_.size()], mark) == mark;
  if (!seen || shapes_.size() == kMaxShapes) return kUnlistedShape;
  shapes_.push_back(shape);
  return by_hash_[hash] = static_cast<std::uint32_t>(shapes_.size() - 1);
}

}  // namespace warpsim::trace
