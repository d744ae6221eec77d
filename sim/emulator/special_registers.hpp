// The registers that S2R, S2UR and CS2R read.
#pragma once

#include <string_view>

#include "sim/emulator/lanes.hpp"

namespace warpsim::emulator {

struct Warp;

using SpecialRegister = Lanes (*)(Warp& warp);

/// Throws InputError for one that is not supported.
SpecialRegister find_special_register(std::string_view name);

}  // namespace warpsim::emulator
