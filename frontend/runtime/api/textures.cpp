// Texture and surface objects.
#include <deque>
#include <map>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/texel_formats.hpp"
#include "frontend/runtime/texture_description.hpp"
#include "frontend/runtime/texture_limits.hpp"

using namespace warpsim::runtime;

namespace {

/// Both kinds of object, by handle.
class TextureObjects {
 public:
  std::uint32_t create(const TextureDescription& description, warpsim::emulator::Texture texture) {
    auto handle = static_cast<std::uint32_t>(live_.size() + destroyed_.size() + 1);
    // Programs destroy an object while its kernel is still queued, so a handle keeps its meaning for long.
    constexpr std::size_t kRestingHandles = 4096;
    if (destroyed_.size() > kRestingHandles) {
      context().clocked.settle();
      handle = destroyed_.front();
      destroyed_.pop_front();
    }
    require(handle < warpsim::emulator::kTextureHandles, cudaErrorMemoryAllocation);
    context().device.set_texture(handle, std::move(texture));
    live_.emplace(handle, description);
    return handle;
  }

  void destroy(unsigned long long handle) {
    if (live_.erase(handle) != 0) destroyed_.push_back(handle);
  }

  const TextureDescription& at(unsigned long long handle) const {
    const auto found = live_.find(handle);
    require(found != live_.end());
    return found->second;
  }

 private:
  std::map<unsigned long long, TextureDescription> live_;
  std::deque<std::uint32_t> destroyed_;
};

TextureObjects& texture_objects() {
  static auto& objects = *new TextureObjects;  // outlives the program's own destructors
  return objects;
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels, const cudaChannelFormatDesc* channels,
                                                 int device) {
  return api([&] {
    require_device(device);
    texel_format(deref(channels));
    deref(texels) = kMaxLinearWidth;
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return api([&] {
    require(texture != nullptr);
    TextureDescription description{deref(resource)};
    require(sampling != nullptr, cudaErrorInvalidResourceHandle);
    description.sampling = *sampling;
    if (view != nullptr) description.view = *view;
    *texture = texture_objects().create(description, make_texture(description));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return api([&] { texture_objects().destroy(texture); });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  return api([&] { deref(resource) = texture_objects().at(texture).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  return api([&] { deref(sampling) = texture_objects().at(texture).sampling; });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view, cudaTextureObject_t texture) {
  return api([&] { deref(view) = texture_objects().at(texture).view.value_or(cudaResourceViewDesc{}); });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return api([&] {
    require(surface != nullptr && resource != nullptr);
    *surface = texture_objects().create({*resource}, make_surface(*resource));
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return cudaDestroyTextureObject(surface);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  return cudaGetTextureObjectResourceDesc(resource, surface);
}
