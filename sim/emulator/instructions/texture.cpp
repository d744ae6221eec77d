// Fetches from textures, and queries of their size.
#include <algorithm>

#include "sim/emulator/float_formats.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/textures/cube.hpp"
#include "sim/emulator/textures/fetch.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;
using isa::Geometry;

struct TextureFetch {
  isa::TextureOperands operands;
  bool gives_halves = false;
  bool level_from_quad = false;  // from how the position differs between a quad's lanes
  bool clamps = false;           // of TLD, which otherwise gives zeros outside the texture
  u8 channel = 0;                // of TLD4
};

/// One lane's operands.
struct FetchingLane {
  const Warp& warp;
  const TextureFetch& options;
  unsigned lane;

  u32 word(u8 number) const { return number == isa::kRZ ? 0 : warp.registers[number].lanes[lane]; }
  float real(u8 number) const { return as_float(word(number)); }

  Vector3 position() const {
    const auto [x, y, z] = options.operands.coordinates;
    return {real(x), real(y), real(z)};
  }

  Lookup lookup() const {
    const u32 offsets = word(options.operands.offsets);
    const auto offset = [&](unsigned axis) { return static_cast<s32>(extend(offsets >> 4 * axis, 4, true)); };
    return {position(), word(options.operands.layer) & 0xffff, 0, {offset(0), offset(1), offset(2)}};
  }

  /// How far the position of the quad's lane `other` is from that of its first.
  Vector3 difference_in_quad(unsigned other) const {
    const Vector3 from = FetchingLane{warp, options, lane & ~3U}.position(),
                  to = FetchingLane{warp, options, (lane & ~3U) + other}.position();
    return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
  }
};

Texel sample(Fetch& fetch, const Texture& texture, const FetchingLane& in) {
  Lookup lookup = in.lookup();
  lookup.level = in.options.level_from_quad
                     ? level_for_fetch(texture, in.difference_in_quad(1), in.difference_in_quad(2))
                     : fixed_level(in.real(in.options.operands.level));
  return fetch.filter(in.lane, texture, lookup);
}

Texel sample_with_gradients(Fetch& fetch, const Texture& texture, const FetchingLane& in) {
  const auto [x_across, x_down, y_across, y_down] = in.options.operands.gradients;
  Lookup lookup = in.lookup();
  lookup.level =
      level_for_fetch(texture, {in.real(x_across), in.real(y_across)}, {in.real(x_down), in.real(y_down)});
  return fetch.filter(in.lane, texture, lookup);
}

Texel gather_texels(Fetch& fetch, const Texture& texture, const FetchingLane& in) {
  return fetch.gather(in.lane, texture, in.lookup(), in.options.channel);
}

Texel load_texel(Fetch& fetch, const Texture& texture, const FetchingLane& in) {
  const u32 level = in.word(in.options.operands.level);
  if (level >= texture.levels.size()) return {};
  const Image& image = texture.levels[level];
  const Lookup lookup = in.lookup();
  TexelExtent at{};
  for (unsigned axis = 0; axis < at.size(); ++axis) {
    const s64 wanted = s64{static_cast<s32>(bits_of(lookup.position[axis]))} + lookup.offsets[axis];
    at[axis] = std::clamp<s64>(wanted, 0, std::max(image.size[axis], 1U) - 1);
    if (image.size[axis] == 0 || (at[axis] != wanted && !in.options.clamps)) return {};
  }
  if (lookup.layer >= image.layers && !in.options.clamps) return {};
  const u32 slice = at[2] + std::min(lookup.layer, image.layers - 1);
  return fetch.load(in.lane, texture, image.address_of(at[0] * image.texel_bytes, at[1], slice));
}

/// Layers take the place after the last coordinate of the face or plane.
Texel query_size(Fetch&, const Texture& texture, const FetchingLane& in) {
  const u32 level = in.word(in.options.operands.level), levels = texture.levels.size();
  if (level >= levels) return {0, 0, 0, levels};
  const Image& image = texture.levels[level];
  const u32 layers = texture.geometry == Geometry::Cube ? image.layers / kCubeFaces : image.layers;
  const u32 beyond = texture.is_layered ? layers : 0;
  if (texture.geometry == Geometry::Line) return {image.size[0], beyond, 0, levels};
  return {image.size[0], image.size[1], texture.geometry == Geometry::Volume ? image.size[2] : beyond,
          levels};
}

void write_components(Warp& warp, const TextureFetch& options, LaneMask lanes,
                      const LanesOf<Texel>& results) {
  const auto& targets = options.operands.data;
  for (unsigned component = 0; component < targets.size(); ++component) {
    if (targets[component] == isa::kRZ) continue;
    const bool is_upper_half =
        std::count(targets.begin(), targets.begin() + component, targets[component]) != 0;
    const Lanes earlier = warp.raw(targets[component]);
    warp.write({Place::Register, targets[component]}, lanes, each_lane([&](unsigned l) {
                 if (!options.gives_halves) return results[l][component];
                 const u32 half = float_to_half(results[l][component]);
                 return is_upper_half ? earlier[l] | half << 16 : half;
               }));
  }
}

template <auto fetch_lane>
void fetch_texels(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<TextureFetch>();
  unsigned components = 0;
  for (unsigned i = 0; i < 4; ++i) components |= options.operands.data[i] != isa::kRZ ? 1U << i : 0;
  const Lanes handles = read_handles(warp, options.operands.handle);
  Fetch fetch(warp, components);
  LanesOf<Texel> results{};
  for (const unsigned lane : SetBits(lanes)) {
    const Texture* texture = find_texture(warp, lane, handles[lane], "texture");
    // A fetch of another geometry than the texture's gives zeros on a GPU too.
    if (texture != nullptr && (texture->geometry == options.operands.geometry || fetch_lane == query_size))
      results[lane] = fetch_lane(fetch, *texture, {warp, options, lane});
  }
  fetch.record();
  write_components(warp, options, lanes, results);
  warp.set_predicate(op.predicate_results[0], lanes, 0);  // no texture is sparse
}

}  // namespace

Handler decode_texture(Decoder& in) {
  const isa::Opcode opcode = in.opcode();
  if (isa::info(opcode).pipe != isa::Pipe::Texture || isa::is_surface_access(opcode)) return nullptr;
  TextureFetch options{isa::texture_operands(in.instruction()), in.take("F16")};
  in.predicate_results(1);
  in.take_all_operands();
  if (opcode == TLD4) {
    // .B also marks a handle in a register, so blue is what is left.
    constexpr std::array<u8, 4> kChannels{0, 1, 3, 2};
    options.channel = kChannels[in.choose({"R", "G", "A"}).value_or(3)];
  }
  in.ignore({"B", "SCR", "RN", "NODEP", "NDV", "T", "P"});
  if (opcode == TEX || opcode == TLD) {
    in.take("AOFFI");
    options.level_from_quad = !in.choose({"LL", "LZ"});
    options.clamps = opcode == TLD && in.take("CL");
  }
  switch (opcode) {
    case TEX: return in.with(fetch_texels<sample>, options);
    case TXD: return in.with(fetch_texels<sample_with_gradients>, options);
    case TLD4: return in.with(fetch_texels<gather_texels>, options);
    case TLD: return in.with(fetch_texels<load_texel>, options);
    default: return in.with(fetch_texels<query_size>, options);
  }
}

}  // namespace warpsim::emulator
