#include "frontend/runtime/texture_description.hpp"

#include <algorithm>

#include "frontend/runtime/array.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/texel_formats.hpp"
#include "frontend/runtime/texture_limits.hpp"
#include "sim/emulator/textures/cube.hpp"
#include "sim/emulator/textures/filter.hpp"
#include "sim/support/error.hpp"

namespace warpsim::runtime {
namespace {

using emulator::AddressMode;
using emulator::ChannelKind;
using emulator::Texture;
using isa::Geometry;
using trace::TexelLayout;

/// The memory is not checked until a kernel reads it.
Address texels_at(const void* pointer) {
  const Address address = to_address(pointer);
  require(address != 0 && address % kTextureAlignment == 0);
  return context().memory.find(address) != nullptr ? context().memory.device_address(address) : address;
}

Texture in_linear_memory(const decltype(cudaResourceDesc::res.linear)& memory) {
  const emulator::TexelFormat format = texel_format(memory.desc);
  const std::size_t texels = memory.sizeInBytes / format.bytes();
  require(texels <= kMaxLinearWidth);
  return {.format = format,
          .levels = {{texels_at(memory.devPtr),
                      TexelLayout::Linear,
                      format.bytes(),
                      {static_cast<std::uint32_t>(texels), 1, 1}}}};
}

Texture in_pitched_memory(const decltype(cudaResourceDesc::res.pitch2D)& memory) {
  const emulator::TexelFormat format = texel_format(memory.desc);
  const auto limited = [](std::size_t value, unsigned which) {
    require(value <= static_cast<std::size_t>(texture_limits().maxTexture2DLinear[which]));
    return static_cast<std::uint32_t>(value);
  };
  require(memory.pitchInBytes % texture_limits().texturePitchAlignment == 0);
  return {.geometry = Geometry::Plane,
          .format = format,
          .levels = {
              {.address = texels_at(memory.devPtr),
               .layout = TexelLayout::Pitched,
               .texel_bytes = format.bytes(),
               .size = {std::max(limited(memory.width, 0), 1U), std::max(limited(memory.height, 1), 1U), 1},
               .pitch = limited(memory.pitchInBytes, 2)}}};
}

/// A view names the array's own extent, and may take fewer levels and layers than there are.
void narrow_to_view(Texture& texture, const ArrayShape& shape, const cudaResourceViewDesc& view) {
  const emulator::TexelFormat format = texel_format(view.format);
  require(format.bytes() == texture.format.bytes() && view.width == shape.extent.width &&
          view.height == shape.extent.height);
  texture.format = format;
  auto& levels = texture.levels;
  require(view.firstMipmapLevel <= view.lastMipmapLevel && view.firstMipmapLevel < levels.size());
  levels.resize(std::min<std::size_t>(view.lastMipmapLevel, levels.size() - 1) + 1);
  levels.erase(levels.begin(), levels.begin() + view.firstMipmapLevel);
  if (!shape.is_layered()) return;
  const std::uint32_t faces = shape.is_cube() ? emulator::kCubeFaces : 1, layers = levels[0].layers / faces;
  require(view.firstLayer <= view.lastLayer && view.firstLayer < layers);
  for (emulator::Image& image : levels) {
    image.address = image.address_of(0, 0, view.firstLayer * faces);
    image.layers = (std::min(view.lastLayer, layers - 1) - view.firstLayer + 1) * faces;
  }
}

Texture in_arrays(const std::vector<const Array*>& levels, const std::optional<cudaResourceViewDesc>& view) {
  const ArrayShape& shape = levels.front()->shape;
  Texture texture{shape.geometry(), shape.is_layered(), levels.front()->format};
  for (const Array* level : levels) texture.levels.push_back(level->image);
  if (view) narrow_to_view(texture, shape, *view);
  return texture;
}

Texture texels_of(const TextureDescription& description) {
  const auto& resource = description.resource.res;
  std::vector<const Array*> levels;
  switch (description.resource.resType) {
    case cudaResourceTypeLinear: return in_linear_memory(resource.linear);
    case cudaResourceTypePitch2D: return in_pitched_memory(resource.pitch2D);
    case cudaResourceTypeArray: return in_arrays({&Array::from(resource.array.array)}, description.view);
    case cudaResourceTypeMipmappedArray:
      for (const auto& level : MipmappedArray::from(resource.mipmap.mipmap).levels)
        levels.push_back(level.get());
      return in_arrays(levels, description.view);
  }
  throw CudaError{cudaErrorInvalidValue};
}

void set_read_mode(emulator::TexelFormat& format, const cudaTextureDesc& sampling) {
  const bool normalizes = sampling.readMode == cudaReadModeNormalizedFloat;
  const bool is_float = format.kind == ChannelKind::Float;
  require(normalizes ? !is_float && format.bits <= 16 : !format.is_normalized, cudaErrorInvalidNormSetting);
  require(is_float || normalizes || sampling.filterMode != cudaFilterModeLinear,
          cudaErrorInvalidFilterSetting);
  format.is_normalized = normalizes;
  format.is_srgb =
      sampling.sRGB != 0 && normalizes && format.kind == ChannelKind::Unsigned && format.bits == 8;
}

emulator::Sampler make_sampler(const Texture& texture, const cudaTextureDesc& sampling, bool is_mipmapped) {
  require(static_cast<unsigned>(sampling.filterMode) <= cudaFilterModeLinear);
  const bool filters_levels = sampling.mipmapFilterMode == cudaFilterModeLinear && texture.levels.size() > 1;
  if (filters_levels && texture.format.kind != ChannelKind::Float && !texture.format.is_normalized)
    throw InputError(
        "the program blends mipmap levels of integers that it does not normalize, which is not supported");
  emulator::Sampler sampler{
      .has_normalized_coordinates =
          sampling.normalizedCoords != 0 || is_mipmapped || texture.geometry == Geometry::Cube,
      .filters_texels = sampling.filterMode == cudaFilterModeLinear,
      .filters_levels = filters_levels,
      .is_seamless = sampling.seamlessCubemap != 0,
      .anisotropy = sampling.maxAnisotropy,
      .narrows_level_blend = sampling.disableTrilinearOptimization == 0,
      .level_bias = sampling.mipmapLevelBias,
      .least_level = sampling.minMipmapLevelClamp,
      .most_level = sampling.maxMipmapLevelClamp,
      .border = emulator::store_colour(texture.format, std::to_array(sampling.borderColor))};
  for (unsigned axis = 0; axis < sampler.address_modes.size(); ++axis) {
    const cudaTextureAddressMode mode = sampling.addressMode[axis];
    require(static_cast<unsigned>(mode) <= cudaAddressModeBorder);
    // Only normalized coordinates wrap or mirror.
    if (sampler.has_normalized_coordinates || mode == cudaAddressModeBorder)
      sampler.address_modes[axis] = static_cast<AddressMode>(mode);
  }
  return sampler;
}

}  // namespace

Texture make_texture(const TextureDescription& description) {
  Texture texture = texels_of(description);
  set_read_mode(texture.format, description.sampling);
  texture.sampler = make_sampler(texture, description.sampling,
                                 description.resource.resType == cudaResourceTypeMipmappedArray);
  return texture;
}

Texture make_surface(const cudaResourceDesc& resource) {
  require(resource.resType == cudaResourceTypeArray);
  const Array& array = Array::from(resource.res.array.array);
  return {.geometry = array.shape.extent.height == 0 ? Geometry::Line : array.shape.geometry(),
          .levels = {array.image}};
}

}  // namespace warpsim::runtime
