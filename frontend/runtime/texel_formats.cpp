#include "frontend/runtime/texel_formats.hpp"

#include <array>

#include "sim/support/error.hpp"

namespace warpsim::runtime {
namespace {

using emulator::ChannelKind;
using emulator::TexelFormat;

/// Enumerations list each type with one, two and four channels.
TexelFormat with_channels(TexelFormat format, unsigned number) {
  format.channels = 1 << number % 3;
  return format;
}

[[noreturn]] void refuse_format(std::string_view name) {
  throw InputError("the program uses {} texels, which are not supported", name);
}

}  // namespace

TexelFormat texel_format(const cudaChannelFormatDesc& channels) {
  const cudaChannelFormatKind kind = channels.f;
  if (kind == cudaChannelFormatKindNV12) refuse_format("NV12");
  if (kind == cudaChannelFormatKindUnsignedNormalized1010102) refuse_format("10:10:10:2");
  if (kind >= cudaChannelFormatKindUnsignedBlockCompressed1 &&
      kind <= cudaChannelFormatKindUnsignedBlockCompressed7SRGB)
    refuse_format("block-compressed");

  const int bits = channels.x;
  TexelFormat format{static_cast<ChannelKind>(kind), static_cast<std::uint8_t>(bits),
                     static_cast<std::uint8_t>(channels.z != 0   ? 4
                                               : channels.y != 0 ? 2
                                                                 : 1)};
  if (const unsigned number = kind - cudaChannelFormatKindUnsignedNormalized8X1; number < 12) {
    format = with_channels({.kind = number < 6 ? ChannelKind::Unsigned : ChannelKind::Signed,
                            .bits = static_cast<std::uint8_t>(number % 6 < 3 ? 8 : 16),
                            .is_normalized = true},
                           number);
  } else {
    require(static_cast<unsigned>(kind) <= cudaChannelFormatKindFloat &&
                (bits == 32 || bits == 16 || (bits == 8 && kind != cudaChannelFormatKindFloat)),
            cudaErrorInvalidChannelDescriptor);
  }
  const std::array sizes{channels.x, channels.y, channels.z, channels.w};
  for (unsigned i = 0; i < sizes.size(); ++i)
    require(sizes[i] == (i < format.channels ? format.bits : 0), cudaErrorInvalidChannelDescriptor);
  return format;
}

TexelFormat texel_format(cudaResourceViewFormat format) {
  using enum ChannelKind;
  constexpr TexelFormat kTypes[] = {{Unsigned, 8},  {Signed, 8},  {Unsigned, 16}, {Signed, 16},
                                    {Unsigned, 32}, {Signed, 32}, {Float, 16},    {Float, 32}};
  require(format > cudaResViewFormatNone && format <= cudaResViewFormatUnsignedBlockCompressed7);
  if (format > cudaResViewFormatFloat4) refuse_format("block-compressed");
  const unsigned number = format - cudaResViewFormatUnsignedChar1;
  return with_channels(kTypes[number / 3], number);
}

}  // namespace warpsim::runtime
