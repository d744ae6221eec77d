#include "sim/emulator/textures/fetch.hpp"

#include "sim/emulator/access.hpp"
#include "sim/emulator/textures/filter.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/error.hpp"
#include "sim/trace/warp_recorder.hpp"

namespace warpsim::emulator {

LanesOf<u32> read_handles(const Warp& warp, isa::HandleOperand operand) {
  if (operand.kind == isa::OperandKind::Register) return warp.raw(operand.index);
  if (operand.kind == isa::OperandKind::UniformRegister) return broadcast(warp.uniforms[operand.index]);
  const bool exists = operand.index < kConstantBanks;
  return broadcast<u32>(exists ? warp.grid->constant(operand.index, 4 * operand.word, 4) : 0);
}

const Texture* find_texture(const Warp& warp, unsigned lane, u32 handle, std::string_view kind) {
  const std::vector<Texture>& textures = *warp.grid->textures;
  const u32 index = handle % kTextureHandles;
  if (index == 0) return nullptr;
  if (index >= textures.size()) throw Fault(lane, "{:#x} is not a {} object", handle, kind);
  return &textures[index];
}

s32 level_for_fetch(const Texture& texture, const Vector3& across, const Vector3& down) {
  if (texture.sampler.anisotropy > 1)
    throw InputError(
        "a kernel gives gradients for a texture whose maxAnisotropy is above 1, which is not supported");
  return level_of_gradients(texture, across, down);
}

Texel Fetch::read(unsigned lane, const Texture& texture, unsigned tap, u64 address) {
  if (address == Tap::kBorder) return texture.sampler.border;
  const Image& image = texture.levels[0];
  const std::byte* bytes =
      locate_range(warp_, lane, Space::Global, address, image.texel_bytes, {image.texel_bytes});
  // Lanes with handles of their own are all traced as if they had the first one's layout.
  if (access_.taps == 0) {
    const unsigned channels = std::popcount(components_ & (bit(texture.format.channels) - 1));
    access_ = {image.layout, image.texel_bytes, false, texture.format.bits == 32 && channels > 2, 0,
               image.pitch};
  }
  trace::Access& access = warp_.grid->accesses[tap];
  if ((access_.taps & bit(tap)) == 0) access.lanes = 0;
  access_.taps |= bit(tap);
  access.lanes |= kLaneBits[lane];
  access.addresses[lane] = address;
  return read_texel(texture.format, bytes);
}

Texel Fetch::converted(const TexelFormat& format, const Texel& stored) const {
  Texel result{};
  for (const unsigned channel : SetBits(components_ & (bit(format.channels) - 1)))
    result[channel] = convert_channel(format, channel, stored[channel]);
  return result;
}

Texel Fetch::filter(unsigned lane, const Texture& texture, const Lookup& lookup) {
  const Taps found = filter_taps(texture, lookup);
  const std::span taps(found.taps.data(), found.count);
  if (taps.size() == 1) return converted(texture.format, read(lane, texture, 0, taps[0].address));
  Texels texels{};
  for (unsigned i = 0; i < taps.size(); ++i) {
    if (taps[i].is_read) texels[i] = read(lane, texture, i, taps[i].address);
  }
  access_.is_filtered = texture.sampler.filters_texels;
  Texel result{};
  for (const unsigned channel : SetBits(components_ & (bit(texture.format.channels) - 1)))
    result[channel] = filter_channel(texture.format, channel, taps, texels.data());
  return result;
}

Texel Fetch::gather(unsigned lane, const Texture& texture, const Lookup& lookup, unsigned channel) {
  constexpr std::array kOrder{2U, 3U, 1U, 0U};  // anticlockwise from the lower left
  constexpr std::array<Tap, trace::kTapsPerStep> kAlone{{{.weight = kWholeWeight, .is_read = true}}};
  const Taps found = gather_taps(texture, lookup);
  Texel result{};
  for (unsigned i = 0; i < kOrder.size(); ++i) {
    const std::array<Texel, trace::kTapsPerStep> texels{
        read(lane, texture, kOrder[i], found.taps[kOrder[i]].address)};
    result[i] = filter_channel(texture.format, channel, kAlone, texels.data());
  }
  access_.is_wide = texture.format.bits == 32 && std::popcount(components_) > 2;
  return result;
}

Texel Fetch::load(unsigned lane, const Texture& texture, u64 address) {
  return converted(texture.format, read(lane, texture, 0, address));
}

void Fetch::record() {
  if (warp_.recorder == nullptr) return;
  for (const unsigned tap : SetBits(access_.taps)) {
    const trace::Access& access = warp_.grid->accesses[tap];
    record_access(warp_, Space::Global, access.lanes, access.addresses);
  }
  // Lanes with handles of their own can add steps, which a pitched texture has no room for.
  if (access_.taps >= bit(trace::kTapsPerStep) && access_.layout == trace::TexelLayout::Pitched) {
    access_.layout = trace::TexelLayout::Tiled;
    access_.pitch = 0;
  }
  warp_.recorder->argument(access_.encode());
}

}  // namespace warpsim::emulator
