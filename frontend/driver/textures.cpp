// Arrays, and texture and surface objects.
#include <algorithm>
#include <array>

#include "frontend/driver/call.hpp"
#include "sim/support/error.hpp"

using namespace warpsim;
using namespace warpsim::driver;

namespace {

struct ChannelFormat {
  CUarray_format format;
  int bits;
  cudaChannelFormatKind kind;
};

constexpr std::array<ChannelFormat, 8> kChannelFormats{{
    {CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
    {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat},
}};

cudaChannelFormatDesc channels_of(CUarray_format format, unsigned count) {
  const auto* found = std::ranges::find(kChannelFormats, format, &ChannelFormat::format);
  if (found == kChannelFormats.end())
    throw InputError("the driver API's array format {:#x} is not supported", static_cast<int>(format));
  require(count == 1 || count == 2 || count == 4);
  const int bits = found->bits;
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, found->kind};
}

CUDA_ARRAY3D_DESCRIPTOR describe_array(CUarray array) {
  cudaChannelFormatDesc channels{};
  cudaExtent extent{};
  unsigned flags = 0;
  relay(cudaArrayGetInfo, &channels, &extent, &flags, array);
  const auto* found = std::ranges::find_if(kChannelFormats, [&](const ChannelFormat& row) {
    return row.bits == channels.x && row.kind == channels.f;
  });
  if (found == kChannelFormats.end())
    throw InputError("the driver API cannot describe an array of this format");
  const unsigned count = (channels.x + channels.y + channels.z + channels.w) / channels.x;
  return {extent.width, extent.height, extent.depth, found->format, count, flags};
}

/// As `forward`, for a call that makes an array of some kind.
template <class Call, class Handle, class... Levels>
CUresult forward_array(Call call, Handle* array, const CUDA_ARRAY3D_DESCRIPTOR* given, Levels... levels) {
  return driver_call([&] {
    const CUDA_ARRAY3D_DESCRIPTOR& shape = deref(given);
    const cudaChannelFormatDesc channels = channels_of(shape.Format, shape.NumChannels);
    relay(call, array, &channels, cudaExtent{shape.Width, shape.Height, shape.Depth}, levels..., shape.Flags);
  });
}

cudaResourceDesc resource_of(const CUDA_RESOURCE_DESC& given) {
  cudaResourceDesc resource{static_cast<cudaResourceType>(given.resType)};
  const auto& [start, format, count, bytes] = given.res.linear;
  const auto& rows = given.res.pitch2D;
  switch (given.resType) {
    case CU_RESOURCE_TYPE_ARRAY: resource.res.array = {respell<cudaArray_t>(given.res.array.hArray)}; break;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
      resource.res.mipmap = {respell<cudaMipmappedArray_t>(given.res.mipmap.hMipmappedArray)};
      break;
    case CU_RESOURCE_TYPE_LINEAR:
      resource.res.linear = {to_pointer(start), channels_of(format, count), bytes};
      break;
    case CU_RESOURCE_TYPE_PITCH2D:
      resource.res.pitch2D = {to_pointer(rows.devPtr), channels_of(rows.format, rows.numChannels), rows.width,
                              rows.height, rows.pitchInBytes};
  }
  return resource;
}

/// Unless told otherwise, the driver reads these as fractions.
bool has_small_integers(const cudaResourceDesc& resource) {
  cudaChannelFormatDesc channels =
      resource.resType == cudaResourceTypeLinear ? resource.res.linear.desc : resource.res.pitch2D.desc;
  cudaArray_t array = resource.resType == cudaResourceTypeArray ? resource.res.array.array : nullptr;
  if (resource.resType == cudaResourceTypeMipmappedArray)
    check(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, 0));
  if (array != nullptr) check(cudaGetChannelDesc(&channels, array));
  return channels.f != cudaChannelFormatKindFloat && channels.x < 32;
}

cudaTextureDesc sampling_of(const CUDA_TEXTURE_DESC& given, const cudaResourceDesc& resource) {
  const auto has = [&](unsigned flag) { return (given.flags & flag) != 0 ? 1 : 0; };
  const bool normalises = has(CU_TRSF_READ_AS_INTEGER) == 0 && has_small_integers(resource);
  cudaTextureDesc sampling{.filterMode = respell<cudaTextureFilterMode>(given.filterMode),
                           .readMode = normalises ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
                           .sRGB = has(CU_TRSF_SRGB),
                           .normalizedCoords = has(CU_TRSF_NORMALIZED_COORDINATES),
                           .maxAnisotropy = given.maxAnisotropy,
                           .mipmapFilterMode = respell<cudaTextureFilterMode>(given.mipmapFilterMode),
                           .mipmapLevelBias = given.mipmapLevelBias,
                           .minMipmapLevelClamp = given.minMipmapLevelClamp,
                           .maxMipmapLevelClamp = given.maxMipmapLevelClamp,
                           .disableTrilinearOptimization = has(CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
                           .seamlessCubemap = has(CU_TRSF_SEAMLESS_CUBEMAP)};
  std::ranges::transform(given.addressMode, sampling.addressMode,
                         respell<cudaTextureAddressMode, CUaddress_mode>);
  std::ranges::copy(given.borderColor, sampling.borderColor);
  return sampling;
}

}  // namespace

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  return forward_array(cudaMalloc3DArray, array, shape);
}

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  if (shape == nullptr) return cuArray3DCreate(array, nullptr);
  const CUDA_ARRAY3D_DESCRIPTOR slice{shape->Width, shape->Height, 0, shape->Format, shape->NumChannels};
  return cuArray3DCreate(array, &slice);
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape,
                                unsigned levels) {
  return forward_array(cudaMallocMipmappedArray, array, shape, levels);
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  return driver_call([&] { deref(shape) = describe_array(array); });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  return driver_call([&] {
    const CUDA_ARRAY3D_DESCRIPTOR whole = describe_array(array);
    deref(shape) = {whole.Width, whole.Height, whole.Format, whole.NumChannels};
  });
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* given,
                           const CUDA_TEXTURE_DESC* modes, const CUDA_RESOURCE_VIEW_DESC* view) {
  return driver_call([&] {
    const cudaResourceDesc resource = resource_of(deref(given));
    const cudaTextureDesc sampling = sampling_of(deref(modes), resource);
    relay(cudaCreateTextureObject, texture, &resource, &sampling, view);
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* given) {
  return driver_call([&] {
    const cudaResourceDesc resource = resource_of(deref(given));
    check(cudaCreateSurfaceObject(surface, &resource));
  });
}
