// Copies and fills.
#include "frontend/runtime/api.hpp"
#include "frontend/runtime/stream.hpp"
#include "frontend/runtime/transfers.hpp"

using namespace warpsim::runtime;

namespace {

void submit_copy(const CopyWork& copy, cudaStream_t handle, bool is_asynchronous_call) {
  Stream& stream = Stream::named(handle);
  stream.submit(copy);
  if (!stream.is_capturing() && host_waits_for(copy, is_asynchronous_call)) stream.synchronize();
}

void copy_now(const CopyWork& copy) { submit_copy(copy, nullptr, false); }
void copy_in(cudaStream_t stream, const CopyWork& copy) { submit_copy(copy, stream, true); }

void fill_in(cudaStream_t stream, void* start, size_t pitch, int value, size_t width, size_t height) {
  const cudaMemsetParams fill{start, pitch, static_cast<unsigned char>(value), 1, width, height};
  Stream::named(stream).submit(make_fill(&fill));
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return api([&] { copy_now(make_copy(to, from, bytes, kind)); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return api([&] { copy_in(stream, make_copy(to, from, bytes, kind)); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return api([&] { copy_now(make_copy_2d(to, to_pitch, from, from_pitch, width, height, kind)); });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { copy_in(stream, make_copy_2d(to, to_pitch, from, from_pitch, width, height, kind)); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return api([&] { copy_now(make_copy_3d(parameters)); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return api([&] { copy_in(stream, make_copy_3d(parameters)); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return api([&] { copy_now(make_copy_to_symbol(symbol, from, bytes, offset, kind)); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { copy_in(stream, make_copy_to_symbol(symbol, from, bytes, offset, kind)); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return api([&] { copy_now(make_copy_from_symbol(to, symbol, bytes, offset, kind)); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { copy_in(stream, make_copy_from_symbol(to, symbol, bytes, offset, kind)); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                cudaStream_t stream) {
  return api([&] {
    require_device(to_device);
    require_device(from_device);
    copy_in(stream, make_copy(to, from, bytes, cudaMemcpyDeviceToDevice));
  });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, nullptr);
}

cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* bytes, size_t count,
                                 cudaMemcpyAttributes* /*hints*/, size_t* /*hint_starts*/,
                                 size_t /*hint_count*/, cudaStream_t stream) {
  return api([&] {
    require(to != nullptr && from != nullptr && bytes != nullptr);
    for (size_t index = 0; index < count; ++index) {
      copy_in(stream, make_copy(to[index], from[index], bytes[index], cudaMemcpyDefault));
    }
  });
}

cudaError_t cudaMemset2DAsync(void* start, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return api([&] { fill_in(stream, start, pitch, value, width, height); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr array, int value, cudaExtent extent, cudaStream_t stream) {
  return api([&] {
    if (extent.height == array.ysize) {
      fill_in(stream, array.ptr, array.pitch, value, extent.width, extent.height * extent.depth);
      return;
    }
    for (size_t slice = 0; slice < extent.depth; ++slice) {
      void* const start = to_pointer(to_address(array.ptr) + slice * array.pitch * array.ysize);
      fill_in(stream, start, array.pitch, value, extent.width, extent.height);
    }
  });
}

cudaError_t cudaMemsetAsync(void* start, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(start, bytes, value, bytes, 1, stream);
}

// Despite their names, these do not wait either.
cudaError_t cudaMemset(void* start, int value, size_t bytes) {
  return cudaMemsetAsync(start, value, bytes, nullptr);
}

cudaError_t cudaMemset2D(void* start, size_t pitch, int value, size_t width, size_t height) {
  return cudaMemset2DAsync(start, pitch, value, width, height, nullptr);
}

cudaError_t cudaMemset3D(cudaPitchedPtr array, int value, cudaExtent extent) {
  return cudaMemset3DAsync(array, value, extent, nullptr);
}
