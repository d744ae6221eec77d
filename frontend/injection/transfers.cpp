#include "frontend/injection/transfers.hpp"

#include "frontend/injection/driver.hpp"

namespace warpsim::injection {
namespace {

/// An array has no address, so this one stands for all.
constexpr CUdeviceptr kInArray = 1;

struct Side {
  explicit Side(CUdeviceptr pointer) {
    CUmemorytype type = CU_MEMORYTYPE_ARRAY;
    is_pageable =
        pointer != kInArray &&
        driver().cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer) != CUDA_SUCCESS;
    if (!is_pageable && type != CU_MEMORYTYPE_HOST) address = pointer;
  }

  std::uint64_t address = 0;  // 0 on the host
  bool is_pageable = false;
};

CUdeviceptr start_of(CUmemorytype type, const void* host, CUdeviceptr device, std::size_t offset) {
  if (type == CU_MEMORYTYPE_ARRAY) return kInArray;
  return (type == CU_MEMORYTYPE_HOST ? reinterpret_cast<CUdeviceptr>(host) : device) + offset;
}

/// As the timeline has it, the rows follow each other without gaps.
template <class Copy>
std::optional<trace::Command> copy_of_rows(const Copy& copy, std::size_t destination_row,
                                           std::size_t source_row, std::size_t rows) {
  return copy_command(start_of(copy.dstMemoryType, copy.dstHost, copy.dstDevice,
                               destination_row * copy.dstPitch + copy.dstXInBytes),
                      start_of(copy.srcMemoryType, copy.srcHost, copy.srcDevice,
                               source_row * copy.srcPitch + copy.srcXInBytes),
                      rows * copy.WidthInBytes);
}

}  // namespace

std::optional<trace::Command> copy_command(CUdeviceptr destination, CUdeviceptr source, std::size_t bytes) {
  const Side to(destination), from(source);
  if (bytes == 0 || (to.address == 0 && from.address == 0)) return std::nullopt;
  return trace::Command{.kind = trace::copy_kind(to.address, from.address),
                        .bytes = bytes,
                        .source = from.address,
                        .destination = to.address,
                        .pageable = to.is_pageable || from.is_pageable};
}

std::optional<trace::Command> copy_command(const CUDA_MEMCPY2D& copy) {
  return copy_of_rows(copy, copy.dstY, copy.srcY, copy.Height);
}

std::optional<trace::Command> copy_command(const CUDA_MEMCPY3D& copy) {
  return copy_of_rows(copy, copy.dstZ * copy.dstHeight + copy.dstY, copy.srcZ * copy.srcHeight + copy.srcY,
                      copy.Depth * copy.Height);
}

std::optional<trace::Command> fill_command(CUdeviceptr destination, std::size_t bytes) {
  if (bytes == 0 || Side(destination).address == 0) return std::nullopt;
  return trace::Command{.kind = trace::CommandKind::Fill, .bytes = bytes, .destination = destination};
}

}  // namespace warpsim::injection
