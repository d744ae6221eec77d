#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/trace/shape.hpp"

namespace warpsim::trace {

/// Numbers the shapes of one launch as it is recorded.
class ShapeTable {
 public:
  explicit ShapeTable(std::size_t instructions) : last_at_pc_(instructions, kUnlistedShape) {}

  /// kUnlistedShape for a shape not seen lately, so that irregular accesses do not fill the table.
  std::uint32_t find(std::uint32_t pc, const Shape& shape) {
    std::uint32_t& last = last_at_pc_[pc];
    if (last == kUnlistedShape || shapes_[last] != shape) last = look_up(shape);
    return last;
  }

  std::vector<Shape> take() { return std::move(shapes_); }

 private:
  std::uint32_t look_up(const Shape& shape);

  std::vector<Shape> shapes_;
  std::vector<std::uint32_t> last_at_pc_;
  std::unordered_map<std::uint64_t, std::uint32_t> by_hash_;
  std::vector<std::uint16_t> seen_ = std::vector<std::uint16_t>(1 << 15);
};

}  // namespace warpsim::trace
