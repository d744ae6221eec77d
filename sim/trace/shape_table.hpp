#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/trace/shape.hpp"

namespace warpsim::trace {

/// Shapes, numbered as they are added.
struct ShapeList {
  std::vector<Shape> shapes;
  std::unordered_map<std::uint64_t, std::uint32_t> by_hash;

  /// kUnlistedShape if the list is full.
  std::uint32_t add(const Shape& shape);
};

/// Finds the numbers of shapes as some blocks of a launch are recorded.
class ShapeTable {
 public:
  /// Unless it `extends` the launch's list, it only reads that, and keeps the shapes that it lacks apart.
  ShapeTable(ShapeList& listed, bool extends, std::size_t instructions);

  /// kUnlistedShape for a shape not seen lately, so that irregular accesses do not fill the list.
  std::uint32_t find(std::uint32_t pc, const Shape& shape) {
    std::uint32_t& last = last_at_pc_[pc];
    if (last == kUnlistedShape || listed_->shapes[last] != shape) last = look_up(shape);
    return last;
  }

  const std::vector<Shape>& lacking() const { return lacking_.shapes; }

 private:
  std::uint32_t look_up(const Shape& shape);

  ShapeList* listed_;
  bool extends_;
  ShapeList lacking_;
  std::vector<std::uint32_t> last_at_pc_;
  std::vector<std::uint16_t> seen_;
};

}  // namespace warpsim::trace
