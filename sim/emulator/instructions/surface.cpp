// Loads, stores and reductions on surfaces, which address bytes and convert nothing.
#include <algorithm>
#include <cstring>
#include <optional>

#include "sim/emulator/access.hpp"
#include "sim/emulator/instructions/atomic_update.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/instructions/memory_modifiers.hpp"
#include "sim/emulator/textures/fetch.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

enum class Boundary : u8 { Ignore, Trap, Clamp };

struct SurfaceAccess {
  isa::HandleOperand handle;
  std::array<u8, 3> position;  // x, y, and the slice or layer
  isa::Geometry geometry;
  u8 data;
  Width width;
  Boundary boundary;
  bool counts_bytes;
  std::optional<Atomic> reduction;
};

/// Nothing if the access is dropped.
std::optional<u64> surface_address(const Warp& warp, unsigned lane, const SurfaceAccess& access,
                                   const Texture& surface) {
  const Image& image = surface.levels[0];
  const s64 bytes = access.width.bytes;
  std::array<s64, 3> at{};
  for (unsigned axis = 0; axis < at.size(); ++axis) {
    if (access.position[axis] != isa::kRZ)
      at[axis] = static_cast<s32>(warp.registers[access.position[axis]].lanes[lane]);
  }
  if (!access.counts_bytes) at[0] *= bytes;
  if (at[0] % bytes != 0)
    throw Fault(lane, "misaligned {}-byte access to a surface at byte {} of a row", bytes, at[0]);

  // As on a GPU, a volume has one layer, and only a volume has slices. Layers count without a sign.
  const bool is_volume = surface.geometry == isa::Geometry::Volume,
             wants_slice = access.geometry == isa::Geometry::Volume;
  const std::array<s64, 3> last{(static_cast<s64>(image.row_bytes()) / bytes - 1) * bytes, image.size[1] - 1,
                                (wants_slice ? image.size[2] : image.layers) - 1};
  const std::array<s64, 3> inside{std::max<s64>(std::min(at[0], last[0]), 0),
                                  std::clamp<s64>(at[1], 0, last[1]),
                                  at[2] < 0 && !wants_slice ? last[2] : std::clamp<s64>(at[2], 0, last[2])};
  const bool suits = (is_volume || !wants_slice) &&
                     (access.geometry == isa::Geometry::Line) == (surface.geometry == isa::Geometry::Line) &&
                     last[0] >= 0;
  if (suits && (inside == at || access.boundary == Boundary::Clamp))
    return image.address_of(inside[0], inside[1], inside[2]);
  if (access.boundary != Boundary::Trap) return std::nullopt;
  throw Fault(lane, "out-of-bounds {}-byte access at ({}, {}, {}) to a surface of {} bytes x {} x {}", bytes,
              at[0], at[1], at[2], image.row_bytes(), image.size[1], image.slices_or_layers());
}

template <bool loads>
void access_surface(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto access = op.options<SurfaceAccess>();
  const unsigned bytes = access.width.bytes, words = access.data == isa::kRZ ? 0 : access.width.words();
  const Lanes handles = read_handles(warp, access.handle);
  trace::TexelAccess traced{.bytes = bytes, .is_wide = bytes == sizeof(Texel)};
  WideLanes addresses{};
  LaneMask inside = 0;
  for (const unsigned lane : SetBits(lanes)) {
    const Texture* surface = find_texture(warp, lane, handles[lane], "surface");
    const std::optional<u64> address =
        surface != nullptr ? surface_address(warp, lane, access, *surface) : std::nullopt;
    Texel data{};
    if (address) {
      traced.layout = surface->levels[0].layout;
      addresses[lane] = *address;
      inside |= kLaneBits[lane];
    }
    if constexpr (loads) {
      if (address)
        std::memcpy(data.data(), locate_range(warp, lane, Space::Global, *address, bytes, {bytes}), bytes);
      if (access.width.is_signed) data[0] = extend(data[0], 8 * bytes, true);
      for (unsigned word = 0; word < words; ++word) warp.reg(access.data + word)[lane] = data[word];
    } else if (address) {
      for (unsigned word = 0; word < words; ++word) data[word] = warp.reg(access.data + word)[lane];
      write_range(warp, lane, Space::Global, *address, std::as_bytes(std::span(data)).first(bytes), bytes,
                  access.reduction);
      ++warp.effects;
    }
  }
  if (warp.recorder == nullptr || inside == 0) return;
  record_access(warp, Space::Global, inside, addresses);
  warp.recorder->argument(traced.encode());
}

}  // namespace

Handler decode_surface(Decoder& in) {
  if (!isa::is_surface_access(in.opcode())) return nullptr;
  const isa::TextureOperands operands = isa::texture_operands(in.instruction());
  in.take_all_operands();
  in.require({"D"});  // as opposed to P, which converts to the surface's format
  in.require({"1D", "2D", "3D", "1D_ARRAY", "2D_ARRAY"});
  ignore_ordering_and_caching(in);
  const auto [x, y, z] = operands.coordinates;
  SurfaceAccess access{.handle = operands.handle,
                       .position = {x, y, z != isa::kRZ ? z : operands.layer},
                       .geometry = operands.geometry,
                       .data = operands.data[0],
                       .boundary = static_cast<Boundary>(in.choose({"IGN", "TRAP"}).value_or(2)),
                       .counts_bytes = in.take("BA")};
  if (in.opcode() == SURED) {
    access.reduction = Atomic::decode(in);
    access.width = {access.reduction->bytes};
  } else {
    access.width = Width::decode(in);
  }
  return in.with(in.opcode() == SULD ? access_surface<true> : access_surface<false>, access);
}

}  // namespace warpsim::emulator
