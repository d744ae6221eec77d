// Copies and fills.
#include "frontend/runtime/api.hpp"
#include "frontend/runtime/array.hpp"
#include "frontend/runtime/stream.hpp"
#include "frontend/runtime/transfers.hpp"

using namespace warpsim::runtime;

namespace {

void fill_in(cudaStream_t stream, void* start, size_t pitch, int value, size_t width, size_t height) {
  const cudaMemsetParams fill{start, pitch, static_cast<unsigned char>(value), 1, width, height};
  Stream::named(stream).submit(make_fill(&fill));
}

CopyWork make_peer_copy(const cudaMemcpy3DPeerParms* parameters) {
  const cudaMemcpy3DPeerParms& peer = deref(parameters);
  require_device(peer.srcDevice);
  require_device(peer.dstDevice);
  const CopyWork copy{peer.srcArray, peer.srcPos, peer.srcPtr, peer.dstArray,
                      peer.dstPos,   peer.dstPtr, peer.extent, cudaMemcpyDeviceToDevice};
  return make_copy_3d(&copy);
}

/// A batch counts in the texels of its array, and otherwise in bytes.
CopyWork make_batched_copy(const cudaMemcpy3DBatchOp& operation) {
  size_t unit = 1;
  for (const cudaMemcpy3DOperand& side : {operation.src, operation.dst}) {
    if (side.type == cudaMemcpyOperandTypeArray) unit = Array::from(side.op.array.array).format.bytes();
  }
  CopyWork copy{.extent = operation.extent, .kind = cudaMemcpyDefault};
  const auto describe = [&](const cudaMemcpy3DOperand& side, cudaArray_t& array, cudaPos& corner,
                            cudaPitchedPtr& memory) {
    if (side.type == cudaMemcpyOperandTypeArray) {
      array = side.op.array.array;
      corner = {side.op.array.offset.x, side.op.array.offset.y, side.op.array.offset.z};
    } else {
      const size_t width = side.op.ptr.rowLength != 0 ? side.op.ptr.rowLength : copy.extent.width;
      memory = {side.op.ptr.ptr, width * unit, width,
                side.op.ptr.layerHeight != 0 ? side.op.ptr.layerHeight : copy.extent.height};
    }
  };
  describe(operation.src, copy.srcArray, copy.srcPos, copy.srcPtr);
  describe(operation.dst, copy.dstArray, copy.dstPos, copy.dstPtr);
  return make_copy_3d(&copy);
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return api([&] { submit_copy(make_copy(to, from, bytes, kind)); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return api([&] { submit_copy(make_copy(to, from, bytes, kind), stream); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return api([&] { submit_copy(make_copy_2d(to, to_pitch, from, from_pitch, width, height, kind)); });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { submit_copy(make_copy_2d(to, to_pitch, from, from_pitch, width, height, kind), stream); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return api([&] { submit_copy(make_copy_3d(parameters)); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return api([&] { submit_copy(make_copy_3d(parameters), stream); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return api([&] { submit_copy(make_copy_to_symbol(symbol, from, bytes, offset, kind)); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { submit_copy(make_copy_to_symbol(symbol, from, bytes, offset, kind), stream); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return api([&] { submit_copy(make_copy_from_symbol(to, symbol, bytes, offset, kind)); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { submit_copy(make_copy_from_symbol(to, symbol, bytes, offset, kind), stream); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                cudaStream_t stream) {
  return api([&] {
    require_device(to_device);
    require_device(from_device);
    submit_copy(make_copy(to, from, bytes, cudaMemcpyDeviceToDevice), stream);
  });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, nullptr);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* parameters, cudaStream_t stream) {
  return api([&] { submit_copy(make_peer_copy(parameters), stream); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* parameters) {
  return cudaMemcpy3DPeerAsync(parameters, nullptr);
}

cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp* operations, unsigned long long flags,
                                   cudaStream_t stream) {
  return api([&] {
    require(operations != nullptr && flags == 0);
    for (size_t index = 0; index < count; ++index) submit_copy(make_batched_copy(operations[index]), stream);
  });
}

cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* bytes, size_t count,
                                 cudaMemcpyAttributes* /*hints*/, size_t* /*hint_starts*/,
                                 size_t /*hint_count*/, cudaStream_t stream) {
  return api([&] {
    require(to != nullptr && from != nullptr && bytes != nullptr);
    for (size_t index = 0; index < count; ++index) {
      submit_copy(make_copy(to[index], from[index], bytes[index], cudaMemcpyDefault), stream);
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
