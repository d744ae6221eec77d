// Copies and fills.
#include "frontend/driver/copies.hpp"

#include <algorithm>

#include "frontend/runtime/stream.hpp"
#include "frontend/runtime/transfers.hpp"

namespace warpsim::driver {
namespace {

/// The runtime counts both sides' columns in an array's elements, and the driver in bytes.
size_t element_bytes(cudaArray_t array) {
  if (array == nullptr) return 1;
  cudaChannelFormatDesc format{};
  check(cudaGetChannelDesc(&format, array));
  return (format.x + format.y + format.z + format.w) / 8;
}

size_t in_elements(size_t bytes, size_t element) {
  require(bytes % element == 0);
  return bytes / element;
}

void* pointer_of(CUmemorytype type, const void* host, CUdeviceptr device) {
  require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED);
  if (type == CU_MEMORYTYPE_ARRAY) return nullptr;
  return type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : to_pointer(device);
}

cudaMemcpy3DParms to_runtime(const CUDA_MEMCPY2D& copy) {
  return driver::to_runtime(CUDA_MEMCPY3D{copy.srcXInBytes,
                                          copy.srcY,
                                          0,
                                          0,
                                          copy.srcMemoryType,
                                          copy.srcHost,
                                          copy.srcDevice,
                                          copy.srcArray,
                                          nullptr,
                                          copy.srcPitch,
                                          0,
                                          copy.dstXInBytes,
                                          copy.dstY,
                                          0,
                                          0,
                                          copy.dstMemoryType,
                                          copy.dstHost,
                                          copy.dstDevice,
                                          copy.dstArray,
                                          nullptr,
                                          copy.dstPitch,
                                          0,
                                          copy.WidthInBytes,
                                          copy.Height,
                                          1});
}

using driver::to_runtime;

template <class Copy, class Call, class... Stream>
CUresult forward_copy(const Copy* copy, Call call, Stream... stream) {
  return driver_call([&] {
    const cudaMemcpy3DParms translated = to_runtime(deref(copy));
    const cudaError_t result = call(&translated, stream...);
    // The driver has no error of its own for a pitch.
    check(result == cudaErrorInvalidPitchValue ? cudaErrorInvalidValue : result);
  });
}

template <class Element>
CUresult fill_rows(CUdeviceptr start, size_t pitch, Element value, size_t width, size_t height,
                   CUstream stream = nullptr) {
  return driver_call([&] {
    require(start % sizeof(Element) == 0);
    const cudaMemsetParams rows{to_pointer(start),
                                height > 1 ? pitch : width * sizeof(Element),
                                value,
                                sizeof(Element),
                                width,
                                height};
    runtime::Stream::named(stream).submit(runtime::make_fill(&rows));
  });
}

}  // namespace

cudaMemcpy3DParms to_runtime(const CUDA_MEMCPY3D& copy) {
  auto* const from =
      copy.srcMemoryType == CU_MEMORYTYPE_ARRAY ? respell<cudaArray_t>(copy.srcArray) : nullptr;
  auto* const to = copy.dstMemoryType == CU_MEMORYTYPE_ARRAY ? respell<cudaArray_t>(copy.dstArray) : nullptr;
  const size_t width = copy.WidthInBytes;
  const size_t column = std::max(element_bytes(from), element_bytes(to));
  // A copy of one row needs no pitch.
  const auto pitch = [&](size_t given) {
    return given == 0 && copy.Height * copy.Depth <= 1 ? width : given;
  };
  return {.srcArray = from,
          .srcPos = {in_elements(copy.srcXInBytes, column), copy.srcY, copy.srcZ},
          .srcPtr = {pointer_of(copy.srcMemoryType, copy.srcHost, copy.srcDevice), pitch(copy.srcPitch),
                     width, copy.srcHeight},
          .dstArray = to,
          .dstPos = {in_elements(copy.dstXInBytes, column), copy.dstY, copy.dstZ},
          .dstPtr = {pointer_of(copy.dstMemoryType, copy.dstHost, copy.dstDevice), pitch(copy.dstPitch),
                     width, copy.dstHeight},
          .extent = {in_elements(width, column), copy.Height, copy.Depth},
          .kind = cudaMemcpyDefault};
}

CUDA_MEMCPY3D to_driver(const cudaMemcpy3DParms& copy) {
  const size_t column = std::max(element_bytes(copy.srcArray), element_bytes(copy.dstArray));
  const auto type = [](cudaArray_t array) {
    return array != nullptr ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED;
  };
  return {copy.srcPos.x * column,
          copy.srcPos.y,
          copy.srcPos.z,
          0,
          type(copy.srcArray),
          copy.srcPtr.ptr,
          to_address(copy.srcPtr.ptr),
          respell<CUarray>(copy.srcArray),
          nullptr,
          copy.srcPtr.pitch,
          copy.srcPtr.ysize,
          copy.dstPos.x * column,
          copy.dstPos.y,
          copy.dstPos.z,
          0,
          type(copy.dstArray),
          copy.dstPtr.ptr,
          to_address(copy.dstPtr.ptr),
          respell<CUarray>(copy.dstArray),
          nullptr,
          copy.dstPtr.pitch,
          copy.dstPtr.ysize,
          copy.extent.width * column,
          copy.extent.height,
          copy.extent.depth};
}

}  // namespace warpsim::driver

using namespace warpsim::driver;

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return forward(cudaMemcpy, to, from, bytes, cudaMemcpyDefault);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return forward(cudaMemcpy, to, from, bytes, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, to, from, bytes, cudaMemcpyHostToDevice, stream);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return forward(cudaMemcpy, to, from, bytes, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDeviceToHost, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return forward(cudaMemcpy, to, from, bytes, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext /*to_context*/, CUdeviceptr from, CUcontext /*from_context*/,
                      size_t bytes) {
  return cuMemcpyDtoD(to, from, bytes);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext /*to_context*/, CUdeviceptr from,
                           CUcontext /*from_context*/, size_t bytes, CUstream stream) {
  return cuMemcpyDtoDAsync(to, from, bytes, stream);
}

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t bytes) {
  return forward(cudaMemcpy2DToArray, to, offset, size_t{0}, from, bytes, bytes, size_t{1},
                 cudaMemcpyHostToDevice);
}

CUresult cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t bytes) {
  return forward(cudaMemcpy2DFromArray, to, bytes, from, offset, size_t{0}, bytes, size_t{1},
                 cudaMemcpyDeviceToHost);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) { return forward_copy(copy, cudaMemcpy3D); }
CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) { return forward_copy(copy, cudaMemcpy3D); }
CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) { return forward_copy(copy, cudaMemcpy3D); }

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return forward_copy(copy, cudaMemcpy3DAsync, stream);
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return forward_copy(copy, cudaMemcpy3DAsync, stream);
}

CUresult cuMemsetD8(CUdeviceptr start, unsigned char value, size_t count) {
  return fill_rows(start, 0, value, count, 1);
}

CUresult cuMemsetD8Async(CUdeviceptr start, unsigned char value, size_t count, CUstream stream) {
  return fill_rows(start, 0, value, count, 1, stream);
}

CUresult cuMemsetD2D8(CUdeviceptr start, size_t pitch, unsigned char value, size_t width, size_t height) {
  return fill_rows(start, pitch, value, width, height);
}

CUresult cuMemsetD2D8Async(CUdeviceptr start, size_t pitch, unsigned char value, size_t width, size_t height,
                           CUstream stream) {
  return fill_rows(start, pitch, value, width, height, stream);
}

CUresult cuMemsetD16(CUdeviceptr start, unsigned short value, size_t count) {
  return fill_rows(start, 0, value, count, 1);
}

CUresult cuMemsetD16Async(CUdeviceptr start, unsigned short value, size_t count, CUstream stream) {
  return fill_rows(start, 0, value, count, 1, stream);
}

CUresult cuMemsetD2D16(CUdeviceptr start, size_t pitch, unsigned short value, size_t width, size_t height) {
  return fill_rows(start, pitch, value, width, height);
}

CUresult cuMemsetD2D16Async(CUdeviceptr start, size_t pitch, unsigned short value, size_t width,
                            size_t height, CUstream stream) {
  return fill_rows(start, pitch, value, width, height, stream);
}

CUresult cuMemsetD32(CUdeviceptr start, unsigned value, size_t count) {
  return fill_rows(start, 0, value, count, 1);
}

CUresult cuMemsetD32Async(CUdeviceptr start, unsigned value, size_t count, CUstream stream) {
  return fill_rows(start, 0, value, count, 1, stream);
}

CUresult cuMemsetD2D32(CUdeviceptr start, size_t pitch, unsigned value, size_t width, size_t height) {
  return fill_rows(start, pitch, value, width, height);
}

CUresult cuMemsetD2D32Async(CUdeviceptr start, size_t pitch, unsigned value, size_t width, size_t height,
                            CUstream stream) {
  return fill_rows(start, pitch, value, width, height, stream);
}
