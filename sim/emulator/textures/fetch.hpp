// One warp's fetch from textures: reading each lane's texels, and what the trace keeps of that.
#pragma once

#include <string_view>

#include "sim/emulator/textures/taps.hpp"
#include "sim/emulator/warp.hpp"

namespace warpsim::emulator {

LanesOf<u32> read_handles(const Warp& warp, isa::HandleOperand operand);
/// Null for handle 0, which reads as zeros on a GPU. Throws Fault, naming the `kind` of object, for a handle
/// that was never made.
const Texture* find_texture(const Warp& warp, unsigned lane, u32 handle, std::string_view kind);

/// Throws InputError if the texture needs an anisotropic filter for them.
s32 level_for_fetch(const Texture& texture, const Vector3& across, const Vector3& down);

class Fetch {
 public:
  /// `components` has a bit for each that is wanted.
  Fetch(Warp& warp, unsigned components) : warp_(warp), components_(components) {}

  // Each of these gives one lane's result, and throws Fault if the texture lies in no memory.
  Texel filter(unsigned lane, const Texture& texture, const Lookup& lookup);
  Texel gather(unsigned lane, const Texture& texture, const Lookup& lookup, unsigned channel);
  Texel load(unsigned lane, const Texture& texture, u64 address);

  /// Makes the lanes' taps the running instruction's accesses.
  void record();

 private:
  using Texels = std::array<Texel, std::tuple_size_v<decltype(Taps::taps)>>;

  Texel read(unsigned lane, const Texture& texture, unsigned tap, u64 address);
  Texel converted(const TexelFormat& format, const Texel& stored) const;

  Warp& warp_;
  unsigned components_;
  trace::TexelAccess access_{.taps = 0};
};

}  // namespace warpsim::emulator
