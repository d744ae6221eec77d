#pragma once

#include <array>
#include <cstdint>

#include "sim/trace/step.hpp"

namespace warpsim::trace {

/// Where an access's lanes lie relative to the first of them. Regular kernels have few shapes, so a trace
/// lists each once, and the timing model can work out its sectors and bank conflicts once.
struct Shape {
  LaneMask lanes = 0;
  std::array<std::int64_t, isa::kWarpSize> offsets{};  // 0 outside `lanes`

  bool operator==(const Shape&) const = default;
};

inline constexpr std::uint32_t kMaxShapes = 1 << 14;
inline constexpr std::uint32_t kUnlistedShape = kMaxShapes;

/// Predicts an access's first address from the warp's earlier ones, the same way in writer and reader.
class BasePredictor {
 public:
  /// `site` numbers the instruction among those that access memory.
  std::uint64_t predict(Space space, unsigned site) const {
    if (space != Space::Global) return last_on_chip_;
    return (known_sites_ >> (site % kSites) & 1) != 0 ? by_site_[site % kSites] : last_global_;
  }

  void update(Space space, unsigned site, std::uint64_t base) {
    if (space != Space::Global) {
      last_on_chip_ = base;
      return;
    }
    last_global_ = by_site_[site % kSites] = base;
    known_sites_ |= 1U << (site % kSites);
  }

  void reset() { last_on_chip_ = last_global_ = known_sites_ = 0; }

 private:
  static constexpr unsigned kSites = 32;
  std::uint64_t last_on_chip_ = 0;
  std::uint64_t last_global_ = 0;
  std::uint32_t known_sites_ = 0;
  std::array<std::uint64_t, kSites> by_site_{};
};

}  // namespace warpsim::trace
