// Copies to and from CUDA arrays that count in bytes. cudaMemcpy3D, which counts in texels, is with the other
// copies.
#include <algorithm>
#include <optional>
#include <vector>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/array.hpp"
#include "frontend/runtime/transfers.hpp"
#include "sim/support/error.hpp"

using namespace warpsim::runtime;

namespace {

/// A place in an array or in linear memory.
struct CopyEnd {
  bool is_array = false;
  cudaArray_const_t array = nullptr;
  const void* memory = nullptr;
  size_t x = 0, y = 0, pitch = 0;  // in bytes and rows

  size_t row_bytes() const { return Array::of(array).image.row_bytes(); }

  /// In the units that a three-dimensional copy has for this end.
  size_t count(size_t bytes) const {
    const size_t unit = is_array ? Array::of(array).format.bytes() : 1;
    if (bytes % unit != 0)
      throw warpsim::InputError("the program copies part of a texel of an array, which is not supported");
    return bytes / unit;
  }

  void advance(size_t bytes) {
    if (!is_array) {
      memory = static_cast<const std::byte*>(memory) + bytes;
      return;
    }
    x += bytes;
    y += x / row_bytes();
    x %= row_bytes();
  }
};

CopyEnd in_array(cudaArray_const_t array, size_t x, size_t y) { return {true, array, nullptr, x, y}; }
CopyEnd in_memory(const void* memory, size_t pitch = 0) { return {.memory = memory, .pitch = pitch}; }

CopyWork make_rows(const CopyEnd& to, const CopyEnd& from, size_t width, size_t height, cudaMemcpyKind kind) {
  require(suits_arrays(kind, from.is_array, to.is_array), cudaErrorInvalidMemcpyDirection);
  for (const CopyEnd& end : {to, from}) {
    require(end.is_array || height <= 1 || width <= end.pitch, cudaErrorInvalidPitchValue);
    end.count(width);
  }
  return checked_copy({.srcArray = const_cast<cudaArray_t>(from.array),
                       .srcPos = {from.count(from.x), from.y, 0},
                       .srcPtr = {const_cast<void*>(from.memory), from.pitch, width, height},
                       .dstArray = const_cast<cudaArray_t>(to.array),
                       .dstPos = {to.count(to.x), to.y, 0},
                       .dstPtr = {const_cast<void*>(to.memory), to.pitch, width, height},
                       .extent = {(from.is_array ? from : to).count(width), height, 1},
                       .kind = kind});
}

/// Bytes that run on from row to row: part of one, whole ones, and part of another.
std::vector<CopyWork> make_run(CopyEnd to, CopyEnd from, size_t bytes, cudaMemcpyKind kind) {
  std::vector<CopyWork> copies;
  while (bytes != 0) {
    size_t width = bytes, widest_row = 0;
    for (const CopyEnd& end : {to, from}) {
      if (!end.is_array) continue;
      require(end.x < end.row_bytes());
      width = std::min(width, end.row_bytes() - end.x);
      widest_row = std::max(widest_row, end.row_bytes());
    }
    const size_t height = width == widest_row ? bytes / width : 1;
    to.pitch = from.pitch = width;
    copies.push_back(make_rows(to, from, width, height, kind));
    to.advance(width * height);
    from.advance(width * height);
    bytes -= width * height;
  }
  return copies;
}

/// Without a stream, the call is a synchronous one.
using CopyStream = std::optional<cudaStream_t>;

cudaError_t copy_rows(const CopyEnd& to, const CopyEnd& from, size_t width, size_t height,
                      cudaMemcpyKind kind, CopyStream stream = {}) {
  return api([&] { submit_copy(make_rows(to, from, width, height, kind), stream); });
}

cudaError_t copy_run(const CopyEnd& to, const CopyEnd& from, size_t bytes, cudaMemcpyKind kind,
                     CopyStream stream = {}) {
  return api([&] {
    for (const CopyWork& copy : make_run(to, from, bytes, kind)) submit_copy(copy, stream);
  });
}

}  // namespace

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rows(in_array(to, x, y), in_memory(from, pitch), width, height, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_rows(in_array(to, x, y), in_memory(from, pitch), width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                  size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rows(in_memory(to, pitch), in_array(from, x, y), width, height, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                       size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy_rows(in_memory(to, pitch), in_array(from, x, y), width, height, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                     size_t from_x, size_t from_y, size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  return copy_rows(in_array(to, to_x, to_y), in_array(from, from_x, from_y), width, height, kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return copy_run(in_array(to, x, y), in_memory(from), bytes, kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_run(in_array(to, x, y), in_memory(from), bytes, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy_run(in_memory(to), in_array(from, x, y), bytes, kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_run(in_memory(to), in_array(from, x, y), bytes, kind, stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes, cudaMemcpyKind kind) {
  return copy_run(in_array(to, to_x, to_y), in_array(from, from_x, from_y), bytes, kind);
}
