// Allocating memory, and asking what an address is.
#include "frontend/driver/contexts.hpp"
#include "frontend/runtime/context.hpp"

using namespace warpsim;
using namespace warpsim::driver;

namespace {

cudaMemLocation runtime_location(CUmemLocation location) {
  return {static_cast<cudaMemLocationType>(location.type), location.id};
}

/// Empty for an address that CUDA does not know.
emulator::MemoryRange range_holding(Address address) {
  if (const runtime::Allocation* allocation = runtime::context().memory.find(address))
    return {allocation->start, allocation->size};
  return runtime::context().device.find_allocation(address).value_or(emulator::MemoryRange());
}

/// For an address that CUDA does not know, it writes zeros and gives false.
bool describe_pointer(void* result, CUpointer_attribute attribute, Address address) {
  require(result != nullptr);
  cudaPointerAttributes pointer{};
  check(cudaPointerGetAttributes(&pointer, to_pointer(address)));
  const bool is_known = pointer.type != cudaMemoryTypeUnregistered;
  const auto answer = [&]<class Value>(Value value) {
    *static_cast<Value*>(result) = is_known ? value : Value();
    return is_known;
  };
  const runtime::Allocation* allocation = runtime::context().memory.find(address);
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return answer(current_context());
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return answer(pointer.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return answer(pointer.devicePointer);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return answer(pointer.hostPointer) && pointer.hostPointer != nullptr;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return answer(pointer.type == cudaMemoryTypeManaged ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return answer(range_holding(address).address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return answer(range_holding(address).size);
    case CU_POINTER_ATTRIBUTE_MAPPED: return answer(1);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS: return answer(CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return answer(allocation != nullptr ? allocation->pool : nullptr);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE: return answer(0);
    default: throw InputError("the pointer attribute {} is not supported", static_cast<int>(attribute));
  }
}

}  // namespace

CUresult cuMemAlloc(CUdeviceptr* pointer, size_t size) {
  return driver_call([&] {
    require(size != 0);
    relay(cudaMalloc, pointer, size);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t size, unsigned flags) {
  return driver_call([&] {
    require(size != 0);
    relay(cudaMallocManaged, pointer, size, flags);
  });
}

CUresult cuMemAllocPitch(CUdeviceptr* pointer, size_t* pitch, size_t width, size_t height,
                         unsigned element_bytes) {
  return driver_call([&] {
    require(width != 0 && height != 0 && (element_bytes == 4 || element_bytes == 8 || element_bytes == 16));
    relay(cudaMallocPitch, pointer, pitch, width, height);
  });
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* size, CUdeviceptr address) {
  return driver_call([&] {
    const emulator::MemoryRange range = range_holding(address);
    require(range.size != 0, cudaErrorSymbolNotFound);
    set_if_wanted(start, range.address);
    set_if_wanted(size, range.size);
  });
}

CUresult cuPointerGetAttribute(void* result, CUpointer_attribute attribute, CUdeviceptr address) {
  return driver_call(Needs::Init, [&] { require(describe_pointer(result, attribute, address)); });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** results,
                                CUdeviceptr address) {
  return driver_call(Needs::Init, [&] {
    require(attributes != nullptr && results != nullptr);
    for (unsigned index = 0; index < count; ++index)
      describe_pointer(results[index], attributes[index], address);
  });
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUmemLocation location, unsigned flags,
                            CUstream stream) {
  return forward(cudaMemPrefetchAsync, address, size, runtime_location(location), flags, stream);
}

CUresult cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation location) {
  return forward(cudaMemAdvise, address, size, advice, runtime_location(location));
}
