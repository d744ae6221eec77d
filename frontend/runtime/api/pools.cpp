// Stream-ordered memory. Work runs as it is submitted, so memory can be given and taken back at once.
#include <algorithm>
#include <cstring>
#include <map>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/graph_memory.hpp"
#include "frontend/runtime/node_work.hpp"
#include "frontend/runtime/stream.hpp"
#include "sim/support/bits.hpp"

using namespace warpsim::runtime;

namespace {

struct Pool : HasHandle<Pool, cudaMemPool_t, cudaErrorInvalidValue> {
  explicit Pool(MemoryKind memory_kind, std::uint64_t max_size = 0) : kind(memory_kind) {
    // A pool grows in steps of this size, and the step that passes its limit is whole.
    constexpr std::uint64_t kGrowth = 32 << 20;
    if (max_size != 0) capacity = std::max(max_size, warpsim::round_up(max_size, kGrowth));
  }

  MemoryKind kind;
  std::uint64_t capacity = UINT64_MAX;
  std::uint64_t most_used = 0;
  /// They govern the reuse of memory that is freed but still held, of which there is never any.
  std::map<cudaMemPoolAttr, std::uint64_t> settings{{cudaMemPoolReuseFollowEventDependencies, 1},
                                                    {cudaMemPoolReuseAllowOpportunistic, 1},
                                                    {cudaMemPoolReuseAllowInternalDependencies, 1},
                                                    {cudaMemPoolAttrReleaseThreshold, 0}};
};

cudaMemPool_t default_pool() {
  static Pool& pool = *new Pool(MemoryKind::Device);
  return pool.handle();
}

cudaMemPool_t& current_pool() {
  static cudaMemPool_t pool = default_pool();
  return pool;
}

size_t value_size(cudaMemPoolAttr attribute) {
  return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(std::uint64_t);
}

bool is_high_water_mark(cudaMemPoolAttr attribute) {
  return attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh;
}

bool is_high_water_mark(cudaGraphMemAttributeType attribute) {
  return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

std::uint64_t read_attribute(Pool& pool, cudaMemPoolAttr attribute) {
  if (pool.settings.contains(attribute)) return pool.settings[attribute];
  if (is_high_water_mark(attribute)) return pool.most_used;
  require(attribute == cudaMemPoolAttrUsedMemCurrent || attribute == cudaMemPoolAttrReservedMemCurrent);
  return context().memory.pool_bytes(pool.handle());
}

void allocate(void** pointer, size_t size, Pool& pool, Stream& stream) {
  deref(pointer) = nullptr;
  if (stream.is_capturing() && size != 0) {
    stream.submit(make_allocate_node(size, *pointer));
  } else {
    require(size <= pool.capacity - context().memory.pool_bytes(pool.handle()), cudaErrorMemoryAllocation);
    *pointer = context().memory.allocate(size, pool.kind, 0, pool.handle());
    pool.most_used = std::max(pool.most_used, context().memory.pool_bytes(pool.handle()));
  }
}

}  // namespace

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return api([&] { allocate(pointer, size, Pool::from(pool), Stream::named(stream)); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return api([&] { allocate(pointer, size, Pool::from(current_pool()), Stream::named(stream)); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api([&] {
    if (pointer != nullptr) Stream::named(stream).submit(FreeWork{to_address(pointer)});
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api([&] {
    const bool is_on_device = deref(properties).location.type == cudaMemLocationTypeDevice;
    if (is_on_device) require_device(properties->location.id);
    const MemoryKind kind = properties->allocType == cudaMemAllocationTypeManaged ? MemoryKind::Managed
                            : is_on_device                                        ? MemoryKind::Device
                                                                                  : MemoryKind::Pinned;
    create<Pool>(pool, kind, properties->maxSize);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api([&] {
    require(pool != default_pool());
    delete &Pool::from(pool);
    if (current_pool() == pool) current_pool() = default_pool();
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api([&] {
    require_device(device);
    deref(pool) = default_pool();
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api([&] {
    require_device(device);
    deref(pool) = current_pool();
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api([&] {
    require_device(device);
    current_pool() = Pool::from(pool).handle();
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api([&] {
    require(value != nullptr);
    const std::uint64_t result = read_attribute(Pool::from(pool), attribute);
    std::memcpy(value, &result, value_size(attribute));
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api([&] {
    Pool& pool = Pool::from(handle);
    require(value != nullptr);
    if (is_high_water_mark(attribute)) {
      pool.most_used = context().memory.pool_bytes(handle);
    } else {
      require(pool.settings.contains(attribute));
      std::memcpy(&pool.settings[attribute], value, value_size(attribute));
    }
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes_to_keep*/) {
  return api([&] { Pool::from(pool); });
}

// The one device can reach every pool.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* /*access*/, size_t /*count*/) {
  return api([&] { Pool::from(pool); });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return api([&] {
    const bool is_reached =
        Pool::from(pool).kind != MemoryKind::Device || deref(location).type == cudaMemLocationTypeDevice;
    deref(flags) = is_reached ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return api([&] { require_device(device); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return api([&] {
    require_device(device);
    deref(static_cast<std::uint64_t*>(value)) =
        is_high_water_mark(attribute) ? GraphMemory::use().peak : GraphMemory::use().bytes;
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return api([&] {
    require_device(device);
    require(is_high_water_mark(attribute) && deref(static_cast<std::uint64_t*>(value)) == 0);
    GraphMemory::use().peak = GraphMemory::use().bytes;
  });
}
