// The modifiers that all memory instructions share.
#pragma once

#include "sim/emulator/decoder.hpp"

namespace warpsim::emulator {

/// The emulator's memory is sequentially consistent and has no caches.
inline void ignore_ordering_and_caching(Decoder& in) {
  in.ignore({"E",  "CONSTANT", "STRONG", "WEAK",    "MMIO",    "PRIVATE", "CTA",
             "SM", "GPU",      "SYS",    "EF",      "EN",      "EL",      "LU",
             "EU", "NA",       "LTC64B", "LTC128B", "LTC256B", "BYPASS",  "U"});
}

struct Width {
  u8 bytes = 4;
  bool is_signed = false;

  static Width decode(Decoder& in) {
    constexpr std::array<Width, 7> kWidths{{{4}, {1}, {1, true}, {2}, {2, true}, {8}, {16}}};
    return kWidths[in.choose({"32", "U8", "S8", "U16", "S16", "64", "128"}).value_or(0)];
  }

  unsigned words() const { return (bytes + 3) / 4; }
};

}  // namespace warpsim::emulator
