// The chunk that says where the steps of a launch are, and lists its shapes.
#include <bit>
#include <cstring>
#include <utility>

#include "sim/support/bits.hpp"
#include "sim/support/error.hpp"
#include "sim/trace/encoding.hpp"
#include "sim/trace/index.hpp"

namespace warpsim::trace {
namespace {

void require_of_launch(bool holds, std::string_view what) {
  if (!holds) throw InputError("a launch's index has {}", what);
}

/// Without a branch on the length, for the distances between scattered lanes. It may write past the end.
char* write_unpredictable_varint(char* out, std::uint64_t value) {
  constexpr unsigned kMostBits = 28;
  if (value >> kMostBits != 0) return write_varint(out, value);
  auto bits = static_cast<std::uint32_t>(value);
  bits += (bits & 0xfffc000) * 3;
  bits += bits & 0x3f803f80;
  const unsigned last = (std::bit_width(bits | 1) - 1) / 8;
  bits |= 0x808080U >> (24 - 8 * last);
  std::memcpy(out, &bits, sizeof bits);
  return out + last + 1;
}

}  // namespace

void put_shape(std::string& bytes, const Shape& shape) {
  std::array<char, std::size_t{isa::kWarpSize} * kMaxVarintBytes> buffer;
  char* end = write_varint(buffer.data(), ~shape.lanes);
  std::uint64_t previous = 0;
  for (const unsigned lane : SetBits(shape.lanes & (shape.lanes - 1))) {
    const auto offset = static_cast<std::uint64_t>(shape.offsets[lane]);
    end = write_unpredictable_varint(end, zigzag(offset - std::exchange(previous, offset)));
  }
  bytes.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
}

void read_shape(ByteReader& reader, Shape& shape) {
  shape = {.lanes = ~static_cast<LaneMask>(reader.varint())};
  if (shape.lanes == 0) ByteReader::malformed();
  std::uint64_t offset = 0;
  for (const unsigned lane : SetBits(shape.lanes & (shape.lanes - 1))) {
    offset += reader.difference();
    shape.offsets[lane] = static_cast<std::int64_t>(offset);
  }
}

std::string encode(const LaunchIndex& index) {
  std::string bytes;
  put_varint(bytes, index.shapes.size());
  for (const Shape& shape : index.shapes) put_shape(bytes, shape);
  put_varint(bytes, index.chunks.size());
  for (const std::uint64_t offset : index.chunks) put_varint(bytes, offset);
  Segment previous;
  for (const Segment& segment : index.segments) {
    put_varint(bytes, segment.block - previous.block);
    put_varint(bytes, segment.warps);
    put_signed(bytes, std::uint64_t{segment.chunk} - previous.chunk);
    put_signed(bytes, std::uint64_t{segment.offset} - previous.offset);
    previous = segment;
  }
  return bytes;
}

LaunchIndex decode_launch_index(std::string_view bytes) {
  ByteReader reader(bytes);
  LaunchIndex index;
  const std::uint64_t shapes = reader.varint();
  require_of_launch(shapes <= kMaxShapes, "too many shapes");
  index.shapes.resize(shapes);
  for (Shape& shape : index.shapes) read_shape(reader, shape);
  for (std::uint64_t left = reader.varint(); left > 0; --left) index.chunks.push_back(reader.varint());
  Segment segment;
  while (!reader.empty()) {
    const std::uint64_t step = reader.varint();
    require_of_launch(step < kMaxBlocks - segment.block, "a block outside the grid");
    segment.block += static_cast<std::uint32_t>(step);
    segment.warps = static_cast<std::uint32_t>(reader.varint());
    segment.chunk += static_cast<std::uint32_t>(reader.difference());
    segment.offset += static_cast<std::uint32_t>(reader.difference());
    require_of_launch(segment.chunk < index.chunks.size(), "a segment in an unknown chunk");
    index.segments.push_back(segment);
  }
  return index;
}

}  // namespace warpsim::trace
