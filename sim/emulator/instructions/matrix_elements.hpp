// The numbers that Tensor Cores take and give, for mma and wgmma alike.
#pragma once

#include <cstring>
#include <utility>

#include "sim/emulator/decoder.hpp"
#include "sim/emulator/float_formats.hpp"

namespace warpsim::emulator {

enum class Element : u8 { F16, Bf16, Tf32, E4m3, E5m2, U8, S8, U4, S4, Bit, F64 };

constexpr unsigned bits_in(Element element) {
  constexpr std::array<u8, 11> kBits{16, 16, 32, 8, 8, 8, 8, 4, 4, 1, 64};
  return kBits[static_cast<unsigned>(element)];
}

/// `names` are those of the elements from `first` on.
inline Element take_element(Decoder& in, Element first, Decoder::Names names) {
  return static_cast<Element>(static_cast<unsigned>(first) + in.require(names));
}

/// Those of A and of B.
inline std::pair<Element, Element> take_float_elements(Decoder& in, bool are_bytes) {
  if (are_bytes) {
    const Element a = take_element(in, Element::E4m3, {"E4M3", "E5M2"});
    return {a, take_element(in, Element::E4m3, {"E4M3", "E5M2"})};
  }
  const Element both = in.take("BF16") ? Element::Bf16 : in.take("TF32") ? Element::Tf32 : Element::F16;
  return {both, both};
}

/// Element `index` of each lane's register.
template <class Number>
LanesOf<Number> unpack(const Lanes& packed, Element element, unsigned index) {
  const unsigned bits = bits_in(element), shift = bits * index;
  if constexpr (std::is_same_v<Number, s32>) {
    const u32 sign = element == Element::S8 || element == Element::S4 ? 1U << (bits - 1) : 0;
    return each_lane([&](unsigned l) {
      return static_cast<s32>(((packed[l] >> shift & ((1U << bits) - 1)) ^ sign) - sign);
    });
  } else {
    switch (element) {
      case Element::F16: return each_lane([&](unsigned l) { return half_to_float(packed[l] >> shift); });
      case Element::Bf16: return each_lane([&](unsigned l) { return as_float(packed[l] >> shift << 16); });
      case Element::Tf32: return each_lane([&](unsigned l) { return as_float(packed[l] & 0xffffe000); });
      case Element::E5m2:
        return each_lane([&](unsigned l) { return half_to_float(packed[l] >> shift << 8); });
      default:
        return each_lane([&](unsigned l) {
          const u32 byte = packed[l] >> shift;
          const float value = half_to_float((byte & 0x80) << 8 | (byte & 0x7f) << 7) * 256;
          return as_float(pick((byte & 0x7f) == 0x7f, kFloatNan, bits_of(value)));
        });
    }
  }
}

/// Where along k the `stored`th element of a sparse row belongs. Of each four lanes, those from `holder` on
/// hold the metadata.
inline unsigned sparse_position(Element element, unsigned holder, const Lanes& metadata, unsigned row,
                                unsigned stored) {
  const unsigned bits = bits_in(element), lower = row / 8;
  // Two bits place each unit: a 16-bit piece of a wide element, or a byte of narrow ones.
  const unsigned unit = bits == 32 ? 2 * stored : bits == 4 ? stored / 2 : stored;
  const unsigned first_holder = row % 8 * 4 + holder;
  const u32 field = bits >= 16
                        ? metadata[(first_holder + unit / 8) % kWarpSize] >> (16 * lower + 2 * (unit % 8))
                        : metadata[(first_holder + unit / 16 * 2 + lower) % kWarpSize] >> 2 * (unit % 16);
  const unsigned place = unit / 2 * 4 + (field & 3);
  return bits == 32 ? place / 2 : bits == 4 ? 2 * place + stored % 2 : place;
}

template <class Number>
using Sums = std::array<LanesOf<Number>, 4>;  // by register of a 32-bit D

/// Lane 4g + t takes the value of lane `first + per_row * g + per_column * t`.
template <unsigned first, unsigned per_row, unsigned per_column, class Number>
LanesOf<Number> spread_lanes(const LanesOf<Number>& values) {
  LanesOf<Number> result;
#if __has_builtin(__builtin_shufflevector)
  using Half [[gnu::vector_size(sizeof values / 2)]] = Number;
  Half low, high;
  std::memcpy(&low, values.data(), sizeof low);
  std::memcpy(&high, &values[kWarpSize / 2], sizeof high);
  [&]<unsigned... l>(std::integer_sequence<unsigned, l...>) {
    const Half lower =
        __builtin_shufflevector(low, high, (first + per_row * (l / 4) + per_column * (l % 4))...);
    const Half upper =
        __builtin_shufflevector(low, high, (first + per_row * (l / 4 + 4) + per_column * (l % 4))...);
    std::memcpy(result.data(), &lower, sizeof lower);
    std::memcpy(&result[kWarpSize / 2], &upper, sizeof upper);
  }(std::make_integer_sequence<unsigned, kWarpSize / 2>());
#else  // GCC 11
  for (unsigned l = 0; l < kWarpSize; ++l)
    result[l] = values[first + per_row * (l / 4) + per_column * (l % 4)];
#endif
  return result;
}

// Four lanes hold a row of A or a column of B, a word each. These give each lane of D the element in `word`
// of its own row, and of its even or odd column, so that the sums need no rearranging.
template <unsigned word, class Number>
LanesOf<Number> along_rows(const LanesOf<Number>& a) {
  return spread_lanes<word, 4, 0>(a);
}

template <unsigned word, unsigned odd, class Number>
LanesOf<Number> down_columns(const LanesOf<Number>& b) {
  return spread_lanes<word + 4 * odd, 0, 8>(b);
}

/// Calls `visit` with each of those words as a constant.
template <class Visit>
void for_each_word(Visit visit) {
  [&]<unsigned... word>(std::integer_sequence<unsigned, word...>) {
    (visit(std::integral_constant<unsigned, word>()), ...);
  }(std::make_integer_sequence<unsigned, 4>());
}

/// Register `i` of D, from that of C.
inline Lanes add_sums(const Sums<float>& sums, unsigned i, const Lanes& c, bool halves) {
  if (!halves) return each_lane([&](unsigned l) { return canonical(sums[i][l] + as_float(c[l])); });
  return each_lane([&](unsigned l) {
    return float_to_half(bits_of(sums[2 * i][l] + half_to_float(c[l]))) |
           float_to_half(bits_of(sums[2 * i + 1][l] + half_to_float(c[l] >> 16))) << 16;
  });
}

inline Lanes add_sums(const Sums<s32>& sums, unsigned i, const Lanes& c, bool saturates) {
  return each_lane([&](unsigned l) {
    const u32 addend = sums[i][l], sum = addend + c[l];
    const bool overflows = static_cast<s32>((sum ^ addend) & (sum ^ c[l])) < 0;
    return pick(saturates & overflows, 0x7fffffff + (addend >> 31), sum);
  });
}

}  // namespace warpsim::emulator
