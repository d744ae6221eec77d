// Device, managed, pinned and registered memory, and variables.
#include <algorithm>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/capture.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/graph_memory.hpp"
#include "frontend/runtime/stream.hpp"
#include "frontend/runtime/transfers.hpp"
#include "sim/support/bits.hpp"

using namespace warpsim::runtime;

namespace {

constexpr size_t kPitchAlignment = 512;

/// Small allocations share pages, so most of them need no new one.
constexpr size_t kPageBytes = 2 << 20, kMostSharedBytes = kPageBytes / 2;

/// Allocates, and takes the host's time for the pages that the driver maps or pins.
void* allocate_in_time(size_t size, MemoryKind kind, unsigned flags = 0) {
  static size_t device_room = 0, pinned_room = 0;
  void* pointer = context().memory.allocate(size, kind, flags);
  size_t& room = kind == MemoryKind::Pinned ? pinned_room : device_room;
  const bool shares = size <= kMostSharedBytes;
  if (!shares || size > room) {
    const auto work =
        kind == MemoryKind::Pinned ? warpsim::trace::CommandKind::Pin : warpsim::trace::CommandKind::Allocate;
    context().timeline.add_host_work(work, std::max(size, kPageBytes));
    if (shares) room = kPageBytes;
  }
  if (shares) room -= size;
  return pointer;
}

cudaError_t allocate(void** pointer, size_t size, MemoryKind kind, unsigned flags = 0) {
  return api([&] {
    forbid_during_capture();
    deref(pointer) = nullptr;
    *pointer = allocate_in_time(size, kind, flags);
  });
}

void release_host(void* pointer, MemoryKind kind, cudaError_t otherwise) {
  forbid_during_capture();
  const Allocation* allocation = context().memory.find(to_address(pointer));
  require(allocation != nullptr && allocation->kind == kind && allocation->start == to_address(pointer),
          otherwise);
  context().host_waits_for_all();
  context().memory.release(allocation->start);
}

MemoryKind kind_of(const void* pointer) {
  if (pointer == nullptr) return MemoryKind::Pageable;
  return context().memory.place(to_address(pointer), 0).kind;
}

void require_managed(const void* pointer, size_t size) {
  require(size != 0 && kind_of(pointer) == MemoryKind::Managed);
  context().memory.place(to_address(pointer), size);
}

bool is_device(cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice && location.type <= cudaMemLocationTypeHostNumaCurrent);
  if (location.type == cudaMemLocationTypeDevice) require_device(location.id);
  return location.type == cudaMemLocationTypeDevice;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t size) { return allocate(pointer, size, MemoryKind::Device); }

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return allocate(pointer, size, MemoryKind::Managed, flags);
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  return allocate(pointer, size, MemoryKind::Pinned, flags);
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* array, cudaExtent extent) {
  return api([&] {
    forbid_during_capture();
    const size_t pitch = warpsim::round_up(extent.width, kPitchAlignment);
    size_t size = 0;
    require(pitch >= extent.width && !__builtin_mul_overflow(pitch, extent.height, &size) &&
                !__builtin_mul_overflow(size, extent.depth, &size),
            cudaErrorMemoryAllocation);
    deref(array) = {nullptr, pitch, extent.width, extent.height};
    array->ptr = allocate_in_time(size, MemoryKind::Device);
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  cudaPitchedPtr array{};
  const cudaError_t result =
      cudaMalloc3D(pointer != nullptr && pitch != nullptr ? &array : nullptr, {width, height, 1});
  set_if_wanted(pointer, array.ptr);
  set_if_wanted(pitch, array.pitch);
  return result;
}

cudaError_t cudaFree(void* pointer) {
  return api([&] {
    context();  // freeing nothing is the usual way to start CUDA
    if (pointer == nullptr) return;
    forbid_during_capture();
    context().host_waits_for_all();
    const size_t size = deref(context().memory.find(to_address(pointer))).size;
    free_device_memory(to_address(pointer));
    if (size > kMostSharedBytes)
      context().timeline.add_host_work(warpsim::trace::CommandKind::Allocate, size);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api([&] {
    if (pointer != nullptr) release_host(pointer, MemoryKind::Pinned, cudaErrorInvalidValue);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return api([&] {
    context().memory.register_host(to_address(pointer), size, flags);
    context().timeline.add_host_work(warpsim::trace::CommandKind::Pin, size);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api([&] { release_host(pointer, MemoryKind::Registered, cudaErrorHostMemoryNotRegistered); });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return api([&] {
    require(flags == 0 && kind_of(host_pointer) != MemoryKind::Device);
    deref(device_pointer) = to_pointer(context().memory.device_address(to_address(host_pointer)));
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return api([&] {
    require(kind_of(pointer) == MemoryKind::Pinned || kind_of(pointer) == MemoryKind::Registered);
    deref(flags) = deref(context().memory.find(to_address(pointer))).flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api([&] {
    set_if_wanted(free, context().memory.free_bytes());
    set_if_wanted(total, context().gpu.dram.size);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api([&] {
    void* const same = const_cast<void*>(pointer);
    Memory& memory = context().memory;
    switch (kind_of(pointer)) {
      case MemoryKind::Device: deref(attributes) = {cudaMemoryTypeDevice, 0, same, nullptr}; break;
      case MemoryKind::Managed: deref(attributes) = {cudaMemoryTypeManaged, 0, same, same}; break;
      case MemoryKind::Pinned: deref(attributes) = {cudaMemoryTypeHost, 0, same, same}; break;
      case MemoryKind::Pageable:
        deref(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
        break;
      case MemoryKind::Registered:
        void* const host = memory.place(to_address(pointer), 0).bytes;
        deref(attributes) = {cudaMemoryTypeHost, 0, to_pointer(memory.device_address(to_address(host))),
                             host};
    }
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api([&] { deref(pointer) = to_pointer(context().modules.variable(symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return api([&] { deref(size) = context().modules.variable(symbol).size; });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation location,
                                 unsigned /*flags*/, cudaStream_t stream) {
  return api([&] {
    require_managed(pointer, size);
    Stream::named(stream).submit(make_prefetch(pointer, size, is_device(location)));
  });
}

cudaError_t cudaMemPrefetchBatchAsync(void** pointers, size_t* sizes, size_t count,
                                      cudaMemLocation* locations, size_t* firsts, size_t location_count,
                                      unsigned long long flags, cudaStream_t stream) {
  return api([&] {
    require(pointers != nullptr && sizes != nullptr && locations != nullptr && location_count != 0);
    require(deref(firsts) == 0 && flags == 0);
    for (size_t index = 0; index < count; ++index) {
      const auto location = std::upper_bound(firsts, firsts + location_count, index) - firsts - 1;
      check(cudaMemPrefetchAsync(pointers[index], sizes[index], locations[location], 0, stream));
    }
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return api([&] {
    require_managed(pointer, size);
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
    const bool has_location =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    context().memory.managed.advise({to_address(pointer), size}, advice, has_location && is_device(location));
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* pointer, size_t size,
                                     unsigned /*flags*/) {
  return api([&] { require_managed(pointer, size == 0 ? 1 : size); });
}
