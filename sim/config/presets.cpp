#include "sim/config/presets.hpp"

namespace warpsim::config {

std::span<const Preset> presets() {
  static constexpr Preset kPresets[] = {
#include "presets.inc"
  };
  return kPresets;
}

}  // namespace warpsim::config
