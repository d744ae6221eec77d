#include "frontend/runtime/transfers.hpp"

#include <cstring>

#include "frontend/runtime/context.hpp"

namespace warpsim::runtime {
namespace {

/// a * b + c. A range that overflows lies in no allocation.
std::uint64_t multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  std::uint64_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result));
  return result;
}

bool is_empty(const cudaExtent& extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// The rows that one side of a copy touches.
class Rows {
 public:
  Rows(const cudaPitchedPtr& array, const cudaPos& corner, const cudaExtent& extent) : array_(array) {
    address_ = multiply_add(1, to_address(array.ptr), offset(corner.x, corner.y, corner.z));
    size_ = offset(extent.width, extent.height - 1, extent.depth - 1);
    place_ = context().memory.place(address_, size_);
  }

  const Place& place() const { return place_; }
  std::byte* row(std::size_t y, std::size_t z) const { return place_.bytes + offset(0, y, z); }
  emulator::MemoryRange range() const { return {address_, size_}; }
  bool is_managed() const { return place_.kind == MemoryKind::Managed; }

  Address traced_address() const {
    const bool is_on_host =
        !place_.is_on_device() || (is_managed() && context().memory.managed.is_mostly_on_host(range()));
    return is_on_host ? 0 : address_;
  }

 private:
  std::uint64_t offset(std::size_t x, std::size_t y, std::size_t z) const {
    return multiply_add(multiply_add(z, array_.ysize, y), array_.pitch, x);
  }

  cudaPitchedPtr array_;
  Address address_ = 0;
  std::uint64_t size_ = 0;
  Place place_;
};

Rows source_rows(const CopyWork& copy) { return {copy.srcPtr, copy.srcPos, copy.extent}; }
Rows destination_rows(const CopyWork& copy) { return {copy.dstPtr, copy.dstPos, copy.extent}; }

void check_layout(const cudaPitchedPtr& array, const cudaPos& corner, const cudaExtent& extent) {
  if (extent.height > 1 || extent.depth > 1) require(extent.width <= array.pitch, cudaErrorInvalidPitchValue);
  if (extent.depth > 1) require(corner.y + extent.height <= array.ysize);
}

void* symbol_bytes(const void* symbol, std::size_t bytes, std::size_t offset) {
  const emulator::MemoryRange variable = context().modules.variable(symbol);
  require(offset <= variable.size && bytes <= variable.size - offset);
  return to_pointer(variable.address + offset);
}

std::uint64_t fill_span(const cudaMemsetParams& fill) {
  return multiply_add(fill.height - 1, fill.pitch, multiply_add(fill.width, fill.elementSize, 0));
}

Place fill_place(const cudaMemsetParams& fill) {
  return context().memory.place(to_address(fill.dst), fill_span(fill));
}

Milestone run_prefetch(emulator::MemoryRange range, bool to_device, trace::Command command,
                       const Milestone& start) {
  command.bytes = context().memory.managed.prefetch(range, to_device);
  if (command.bytes == 0) return start;
  command.kind = to_device ? trace::CommandKind::CopyToDevice : trace::CommandKind::CopyToHost;
  (to_device ? command.destination : command.source) = range.address;
  return context().timeline.add(std::move(command), start);
}

}  // namespace

CopyWork make_copy_3d(const cudaMemcpy3DParms* parameters) {
  const CopyWork& copy = deref(parameters);
  require(static_cast<unsigned>(copy.kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  require(copy.srcArray == nullptr && copy.dstArray == nullptr);
  if (is_empty(copy.extent)) return copy;
  check_layout(copy.srcPtr, copy.srcPos, copy.extent);
  check_layout(copy.dstPtr, copy.dstPos, copy.extent);

  const bool reads_device = copy.kind == cudaMemcpyDeviceToHost || copy.kind == cudaMemcpyDeviceToDevice;
  const bool writes_device = copy.kind == cudaMemcpyHostToDevice || copy.kind == cudaMemcpyDeviceToDevice;
  require(source_rows(copy).place().kind != MemoryKind::Pageable || !reads_device);
  require(destination_rows(copy).place().kind != MemoryKind::Pageable || !writes_device);
  return copy;
}

CopyWork make_copy_2d(void* destination, std::size_t destination_pitch, const void* source,
                      std::size_t source_pitch, std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  const CopyWork copy{.srcPtr = {const_cast<void*>(source), source_pitch, width, height},
                      .dstPtr = {destination, destination_pitch, width, height},
                      .extent = {width, height, 1},
                      .kind = kind};
  return make_copy_3d(&copy);
}

CopyWork make_copy(void* destination, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  return make_copy_2d(destination, bytes, source, bytes, bytes, 1, kind);
}

CopyWork make_copy_to_symbol(const void* symbol, const void* source, std::size_t bytes, std::size_t offset,
                             cudaMemcpyKind kind) {
  void* destination = symbol_bytes(symbol, bytes, offset);
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost, cudaErrorInvalidMemcpyDirection);
  return make_copy(destination, source, bytes, kind);
}

CopyWork make_copy_from_symbol(void* destination, const void* symbol, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind) {
  const void* source = symbol_bytes(symbol, bytes, offset);
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice, cudaErrorInvalidMemcpyDirection);
  return make_copy(destination, source, bytes, kind);
}

CopyWork make_prefetch(const void* start, std::size_t bytes, bool to_device) {
  return make_copy(const_cast<void*>(start), start, bytes,
                   to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);
}

FillWork make_fill(const cudaMemsetParams* parameters) {
  const cudaMemsetParams& fill = deref(parameters);
  require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4);
  if (fill.width != 0 && fill.height != 0) {
    require(fill_place(fill).kind != MemoryKind::Pageable);
    require(fill.height == 1 || fill.width * fill.elementSize <= fill.pitch);
  }
  return fill;
}

bool host_waits_for(const CopyWork& copy, bool is_asynchronous_call) {
  if (is_empty(copy.extent)) return false;
  const Place source = source_rows(copy).place();
  const Place destination = destination_rows(copy).place();
  if (source.is_on_device() && destination.is_on_device()) return false;
  const std::uint64_t bytes = copy.extent.width * copy.extent.height * copy.extent.depth;
  if (source.kind == MemoryKind::Pageable && destination.kind == MemoryKind::Device &&
      bytes <= trace::kMaxInlineCopyBytes)
    return false;
  return !is_asynchronous_call || source.kind == MemoryKind::Pageable ||
         destination.kind == MemoryKind::Pageable;
}

Milestone run_copy(const CopyWork& copy, trace::Command command, const Milestone& start) {
  if (is_empty(copy.extent)) return start;
  const Rows source = source_rows(copy);
  const Rows destination = destination_rows(copy);
  if (source.is_managed() && source.place().bytes == destination.place().bytes)
    return run_prefetch(source.range(), copy.kind != cudaMemcpyDeviceToHost, std::move(command), start);

  // Before the bytes change, which would pass for the host's doing.
  command.source = source.traced_address();
  command.destination = destination.traced_address();
  command.pageable =
      source.place().kind == MemoryKind::Pageable || destination.place().kind == MemoryKind::Pageable;
  ClockedWork& clocked = context().clocked;
  // The program may reuse pageable memory as soon as the call returns, so such a copy cannot be made again.
  if (command.pageable) clocked.settle();
  const auto move_rows = [&clocked, source, destination, extent = copy.extent] {
    for (std::size_t z = 0; z < extent.depth; ++z) {
      for (std::size_t y = 0; y < extent.height; ++y) {
        clocked.will_write({destination.row(y, z), extent.width});
        std::memmove(destination.row(y, z), source.row(y, z), extent.width);
      }
    }
  };
  move_rows();
  clocked.has_run(move_rows);
  if (destination.is_managed()) context().memory.managed.note_copy_to(destination.range());

  if (command.source == 0 && command.destination == 0) return start;
  command.kind = command.source == 0        ? trace::CommandKind::CopyToDevice
                 : command.destination == 0 ? trace::CommandKind::CopyToHost
                                            : trace::CommandKind::CopyOnDevice;
  command.bytes = copy.extent.width * copy.extent.height * copy.extent.depth;
  return context().timeline.add(std::move(command), start);
}

Milestone run_fill(const FillWork& fill, trace::Command command, const Milestone& start) {
  if (fill.width == 0 || fill.height == 0) return start;
  const Place place = fill_place(fill);
  require(place.kind != MemoryKind::Pageable);  // a graph may outlive the memory
  ClockedWork& clocked = context().clocked;
  const auto fill_rows = [&clocked, fill, place] {
    for (std::size_t y = 0; y < fill.height; ++y) {
      std::byte* row = place.bytes + y * fill.pitch;
      clocked.will_write({row, fill.width * fill.elementSize});
      if (fill.elementSize == 1) {
        std::memset(row, static_cast<int>(fill.value), fill.width);
      } else {
        for (std::size_t x = 0; x < fill.width; ++x)
          std::memcpy(row + x * fill.elementSize, &fill.value, fill.elementSize);
      }
    }
  };
  fill_rows();
  clocked.has_run(fill_rows);

  if (place.kind == MemoryKind::Managed) {
    context().memory.managed.note_fill({to_address(fill.dst), fill_span(fill)});
    context().migrate(context().memory.managed.take_device_faults().bytes());
  }
  if (!place.is_on_device()) return start;
  command.kind = trace::CommandKind::Fill;
  command.destination = to_address(fill.dst);
  command.bytes = fill.width * fill.elementSize * fill.height;
  return context().timeline.add(std::move(command), start);
}

}  // namespace warpsim::runtime
