#include "sim/emulator/tensor_map.hpp"

#include <algorithm>
#include <cstring>

#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using Words = std::array<u32, TensorMap::kBytes / 4>;

/// Some bits of a word, which hold (value - least) >> shift.
struct Field {
  unsigned word, first, bits;
  unsigned least = 0, shift = 0;
};

template <class Map, class Visit>
void for_each_field(Map& map, Visit visit) {
  visit(map.address, Field{0, 0, 32});
  visit(map.address, Field{1, 0, 32, 0, 32});
  visit(map.is_im2col, Field{2, 0, 1});
  visit(map.rank, Field{2, 4, 3, 1});
  visit(map.format, Field{2, 7, 4});
  visit(map.interleave, Field{2, 11, 2});
  visit(map.swizzle, Field{2, 13, 2});
  visit(map.fills_with_nan, Field{2, 15, 1});
  visit(map.rounds_to_tf32, Field{2, 16, 1});
  visit(map.l2_promotion, Field{2, 17, 2});
  for (unsigned i = 0; i < map.strides.size(); ++i) {
    visit(map.strides[i], Field{3 + i, 0, 32, 0, 4});
    visit(map.strides[i], Field{7, 4 * i, 4, 0, 36});
  }
  for (unsigned i = 0; i < TensorMap::kMaxRank; ++i) {
    visit(map.sizes[i], Field{8 + i, 0, 32, 1});
    visit(map.steps[i], Field{13, 3 * i, 3, 1});
  }
  visit(map.box[0], Field{13, 24, 8, 1});
  if (map.is_im2col) {
    visit(map.lower_corner, Field{14, 0, 16});
    visit(map.upper_corner, Field{14, 16, 16});
    visit(map.pixels, Field{15, 0, 10, 1});
  } else {
    for (unsigned i = 1; i < TensorMap::kMaxRank; ++i) visit(map.box[i], Field{14, 8 * (i - 1), 8, 1});
  }
}

}  // namespace

TensorMap TensorMap::read(std::span<const std::byte, kBytes> bytes) {
  Words words;
  std::memcpy(words.data(), bytes.data(), kBytes);
  TensorMap map;
  for_each_field(map, [&]<class T>(T& value, Field field) {
    const u64 stored = words[field.word] >> field.first & (bit(field.bits) - 1);
    value = static_cast<T>(u64{value} + (stored << field.shift) + field.least);
  });
  return map;
}

void TensorMap::write(std::span<std::byte, kBytes> bytes) const {
  Words words{};
  for_each_field(*this, [&](u64 value, Field field) {
    if (value == 0) return;  // of a dimension that the tensor lacks
    words[field.word] |= ((value - field.least) >> field.shift & (bit(field.bits) - 1)) << field.first;
  });
  // The driver also stores two figures that follow from the rest.
  constexpr unsigned kBoxBytesWord = 16, kPatternBytesWord = 18;
  words[kBoxBytesWord] = element_bytes() * (is_im2col ? box[0] * pixels : 1);
  for (unsigned i = 0; i < std::min(rank, kMaxRank) && !is_im2col; ++i)
    words[kBoxBytesWord] *= box[i] / steps[i];
  words[kPatternBytesWord] = swizzle == 0 ? 16 : 8 * swizzle_bytes();
  std::memcpy(bytes.data(), words.data(), kBytes);
}

unsigned TensorMap::element_bytes() const {
  constexpr std::array<u8, 11> kSizes{1, 2, 4, 4, 8, 8, 2, 4, 4, 8, 2};
  return format < kSizes.size() ? kSizes[format] : 0;
}

}  // namespace warpsim::emulator
