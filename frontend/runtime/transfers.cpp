#include "frontend/runtime/transfers.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "frontend/runtime/array.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/stream.hpp"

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

/// A copy with an array counts columns in its texels, even those of linear memory.
std::uint64_t column_bytes(const CopyWork& copy) {
  const cudaArray_t array = copy.srcArray != nullptr ? copy.srcArray : copy.dstArray;
  return array != nullptr ? Array::from(array).format.bytes() : 1;
}

cudaExtent extent_in_bytes(const CopyWork& copy) {
  return {multiply_add(copy.extent.width, column_bytes(copy), 0), copy.extent.height, copy.extent.depth};
}

std::uint64_t volume(const cudaExtent& extent) { return extent.width * extent.height * extent.depth; }

/// The rows that one side of a copy touches.
class Rows {
 public:
  Rows(const CopyWork& copy, cudaArray_t array, const cudaPitchedPtr& memory, const cudaPos& corner)
      : memory_(memory), corner_(corner) {
    const cudaExtent extent = extent_in_bytes(copy);
    if (array == nullptr) {
      address_ = multiply_add(1, to_address(memory.ptr),
                              offset(multiply_add(corner.x, column_bytes(copy), 0), corner.y, corner.z));
      size_ = offset(extent.width, extent.height - 1, extent.depth - 1);
    } else {
      const emulator::Image& image = image_.emplace(Array::from(array).image);
      corner_.x = multiply_add(corner.x, image.texel_bytes, 0);
      require(memory.ptr == nullptr && multiply_add(1, corner_.x, extent.width) <= image.row_bytes() &&
              multiply_add(1, corner.y, extent.height) <= image.size[1] &&
              multiply_add(1, corner.z, extent.depth) <= image.slices_or_layers());
      address_ = image.address;
      size_ = image.bytes();
    }
    place_ = context().memory.place(address_, size_);
    require(array == nullptr || place_.is_on_device(), cudaErrorInvalidResourceHandle);  // not since a reset
  }

  const Place& place() const { return place_; }
  /// Up to `most` bytes of a row that lie together.
  std::span<std::byte> run(std::size_t x, std::size_t y, std::size_t z, std::size_t most) const {
    if (!image_) return {place_.bytes + offset(x, y, z), most};
    x += corner_.x;
    return {place_.bytes + (image_->address_of(x, y + corner_.y, z + corner_.z) - address_),
            std::min(most, trace::kTileRunBytes - x % trace::kTileRunBytes)};
  }
  emulator::MemoryRange range() const { return {address_, size_}; }
  bool is_managed() const { return place_.kind == MemoryKind::Managed; }

  Address traced_address() const {
    const bool is_on_host =
        !place_.is_on_device() || (is_managed() && context().memory.managed.is_mostly_on_host(range()));
    return is_on_host ? 0 : address_;
  }

 private:
  std::uint64_t offset(std::size_t x, std::size_t y, std::size_t z) const {
    return multiply_add(multiply_add(z, memory_.ysize, y), memory_.pitch, x);
  }

  cudaPitchedPtr memory_;
  cudaPos corner_;
  std::optional<emulator::Image> image_;  // of an array
  Address address_ = 0;
  std::uint64_t size_ = 0;
  Place place_;
};

Rows source_rows(const CopyWork& copy) { return {copy, copy.srcArray, copy.srcPtr, copy.srcPos}; }
Rows destination_rows(const CopyWork& copy) { return {copy, copy.dstArray, copy.dstPtr, copy.dstPos}; }

void check_layout(const cudaPitchedPtr& memory, const cudaPos& corner, const cudaExtent& extent,
                  cudaError_t short_pitch) {
  if (extent.height > 1 || extent.depth > 1) require(extent.width <= memory.pitch, short_pitch);
  if (extent.depth > 1) require(corner.y + extent.height <= memory.ysize);
}

bool reads_device(cudaMemcpyKind kind) {
  return kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
}
bool writes_device(cudaMemcpyKind kind) {
  return kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
}

/// Whether the call returns only once the copy is done: always with pageable memory, never within the device.
bool host_waits_for(const CopyWork& copy, bool is_asynchronous_call) {
  if (is_empty(copy.extent)) return false;
  const Place source = source_rows(copy).place();
  const Place destination = destination_rows(copy).place();
  if (source.is_on_device() && destination.is_on_device()) return false;
  if (source.kind == MemoryKind::Pageable && destination.kind == MemoryKind::Device &&
      volume(extent_in_bytes(copy)) <= trace::kMaxInlineCopyBytes)
    return false;
  return !is_asynchronous_call || source.kind == MemoryKind::Pageable ||
         destination.kind == MemoryKind::Pageable;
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

/// Leaves alone what is zero already, so that pages which were never written still take none of the host's
/// memory.
void clear(std::span<std::byte> bytes) {
  static constexpr std::array<std::byte, 4096> kZeros{};
  for (std::size_t at = 0; at < bytes.size(); at += kZeros.size()) {
    const std::size_t size = std::min(kZeros.size(), bytes.size() - at);
    if (std::memcmp(&bytes[at], kZeros.data(), size) != 0) std::memset(&bytes[at], 0, size);
  }
}

}  // namespace

bool suits_arrays(cudaMemcpyKind kind, bool reads_array, bool writes_array) {
  return kind == cudaMemcpyDefault ||
         ((!reads_array || reads_device(kind)) && (!writes_array || writes_device(kind)));
}

CopyWork checked_copy(const CopyWork& copy) {
  require(static_cast<unsigned>(copy.kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (is_empty(copy.extent)) return copy;
  const bool reads_array = copy.srcArray != nullptr, writes_array = copy.dstArray != nullptr;
  require(suits_arrays(copy.kind, reads_array, writes_array));
  const cudaError_t short_pitch =
      reads_array || writes_array ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue;
  if (!reads_array) check_layout(copy.srcPtr, copy.srcPos, extent_in_bytes(copy), short_pitch);
  if (!writes_array) check_layout(copy.dstPtr, copy.dstPos, extent_in_bytes(copy), short_pitch);

  require(source_rows(copy).place().kind != MemoryKind::Pageable || !reads_device(copy.kind));
  require(destination_rows(copy).place().kind != MemoryKind::Pageable || !writes_device(copy.kind));
  return copy;
}

CopyWork make_copy_3d(const cudaMemcpy3DParms* parameters) {
  const CopyWork& copy = deref(parameters);
  if (copy.srcArray != nullptr && copy.dstArray != nullptr)
    require(Array::from(copy.srcArray).format.bytes() == Array::from(copy.dstArray).format.bytes());
  return checked_copy(copy);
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

void submit_copy(const CopyWork& copy, std::optional<cudaStream_t> asynchronously_in) {
  Stream& stream = Stream::named(asynchronously_in.value_or(nullptr));
  stream.submit(copy);
  if (!stream.is_capturing() && host_waits_for(copy, asynchronously_in.has_value())) stream.synchronize();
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
  const auto move_rows = [&clocked, source, destination, extent = extent_in_bytes(copy)] {
    for (std::size_t z = 0; z < extent.depth; ++z) {
      for (std::size_t y = 0; y < extent.height; ++y) {
        for (std::size_t x = 0; x < extent.width;) {
          const std::span from = source.run(x, y, z, extent.width - x),
                          to = destination.run(x, y, z, from.size());
          clocked.will_write(to);
          std::memmove(to.data(), from.data(), to.size());
          x += to.size();
        }
      }
    }
  };
  move_rows();
  clocked.has_run(move_rows);
  if (destination.is_managed()) context().memory.managed.note_copy_to(destination.range());

  if (command.source == 0 && command.destination == 0) return start;
  command.kind = trace::copy_kind(command.destination, command.source);
  command.bytes = volume(extent_in_bytes(copy));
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
      if (fill.value == 0) {
        clear({row, fill.width * fill.elementSize});
      } else if (fill.elementSize == 1) {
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
