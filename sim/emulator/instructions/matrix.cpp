// Tensor Cores: D = A * B + C, with the fragments laid out as PTX's mma has them.
//
// Lane 4g + t holds row g (and g + 8) of A, C and D, and column g of B. Along k, each register of A and B
// holds a run of elements, the four lanes' runs follow each other, and further registers go on from there.
#include <algorithm>
#include <cmath>

#include "sim/emulator/float_formats.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/vectorised.hpp"
#include "sim/emulator/warp.hpp"
#include "sim/support/error.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

enum class Element : u8 { F16, Bf16, Tf32, E4m3, E5m2, U8, S8, U4, S4, Bit, F64 };

constexpr unsigned bits_in(Element element) {
  constexpr std::array<u8, 11> kBits{16, 16, 32, 8, 8, 8, 8, 4, 4, 1, 64};
  return kBits[static_cast<unsigned>(element)];
}

constexpr unsigned kColumns = 8, kMaxDepth = 128;

struct Product {
  Element a = Element::F16, b = Element::F16;
  u8 row_groups = 2;            // of 8 rows
  u8 a_steps = 1, b_steps = 1;  // registers along k
  bool half_sums = false, saturates = false, exclusive_or = false;
  bool sparse = false;
  u8 selector = 0;  // of the lanes that hold a sparse A's metadata
};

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

/// Where along k the `stored`th element of a sparse row belongs.
unsigned sparse_position(const Product& product, const Lanes& metadata, unsigned row, unsigned stored) {
  const unsigned bits = bits_in(product.a), quad = row % 8 * 4, lower = row / 8;
  // Two bits place each unit: a 16-bit piece of a wide element, or a byte of narrow ones.
  const unsigned unit = bits == 32 ? 2 * stored : bits == 4 ? stored / 2 : stored;
  const unsigned first_holder = quad + product.selector * product.a_steps * (bits >= 16 ? 1 : 2);
  const u32 field = bits >= 16
                        ? metadata[(first_holder + unit / 8) % kWarpSize] >> (16 * lower + 2 * (unit % 8))
                        : metadata[(first_holder + unit / 16 * 2 + lower) % kWarpSize] >> 2 * (unit % 16);
  const unsigned place = unit / 2 * 4 + (field & 3);
  return bits == 32 ? place / 2 : bits == 4 ? 2 * place + stored % 2 : place;
}

template <class Number>
using Sums = std::array<LanesOf<Number>, 4>;  // by register of a 32-bit D

template <class Number>
Sums<Number> multiply(const Warp& warp, const Operation& op, const Product& product) {
  using Row [[gnu::vector_size(kColumns * 4)]] = Number;
  const unsigned run = 32 / bits_in(product.a);
  Row b[kMaxDepth];
  for (unsigned step = 0; step < product.b_steps; ++step) {
    for (unsigned i = 0; i < run; ++i) {
      const auto values = unpack<Number>(warp.raw(op.sources[1], step), product.b, i);
      for (unsigned t = 0; t < 4; ++t) {
        b[(4 * step + t) * run + i] = Row{values[t],      values[4 + t],  values[8 + t],  values[12 + t],
                                          values[16 + t], values[20 + t], values[24 + t], values[28 + t]};
      }
    }
  }

  const Lanes metadata = product.sparse ? warp.raw(op.sources[3]) : Lanes{};
  Sums<Number> sums;
  for (unsigned group = 0; group < product.row_groups; ++group) {
    Row rows[8] = {};
    for (unsigned step = 0; step < product.a_steps; ++step) {
      for (unsigned i = 0; i < run; ++i) {
        const auto a =
            unpack<Number>(warp.raw(op.sources[0], step * product.row_groups + group), product.a, i);
        for (unsigned t = 0; t < 4; ++t) {
          const unsigned k = (4 * step + t) * run + i;
          if (product.sparse) {
            for (unsigned g = 0; g < 8; ++g)
              rows[g] += a[4 * g + t] * b[sparse_position(product, metadata, 8 * group + g, k)];
          } else {
            for (unsigned g = 0; g < 8; ++g) rows[g] += a[4 * g + t] * b[k];
          }
        }
      }
    }
    std::array<Number, 8 * kColumns> flat;
    std::memcpy(flat.data(), rows, sizeof flat);
    for (unsigned l = 0; l < kWarpSize; ++l) {
      sums[2 * group][l] = flat[2 * l];
      sums[2 * group + 1][l] = flat[2 * l + 1];
    }
  }
  return sums;
}

void write_results(Warp& warp, const Operation& op, LaneMask lanes, const std::array<Lanes, 4>& results,
                   unsigned count) {
  for (unsigned i = 0; i < count; ++i) warp.write(op.destination, lanes, results[i], i);
}

void multiply_floats(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto product = op.options<Product>();
  const Sums<float> sums = multiply<float>(warp, op, product);
  const unsigned count = product.half_sums ? 2 : 4;
  std::array<Lanes, 4> results;
  for (unsigned i = 0; i < count; ++i) {
    const Lanes c = warp.raw(op.sources[2], i);
    if (product.half_sums) {
      results[i] = each_lane([&](unsigned l) {
        return float_to_half(bits_of(sums[2 * i][l] + half_to_float(c[l]))) |
               float_to_half(bits_of(sums[2 * i + 1][l] + half_to_float(c[l] >> 16))) << 16;
      });
    } else {
      results[i] = each_lane([&](unsigned l) { return canonical(sums[i][l] + as_float(c[l])); });
    }
  }
  write_results(warp, op, lanes, results, count);
}

void multiply_integers(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto product = op.options<Product>();
  const Sums<s32> sums = multiply<s32>(warp, op, product);
  std::array<Lanes, 4> results;
  for (unsigned i = 0; i < 2U * product.row_groups; ++i) {
    const Lanes c = warp.raw(op.sources[2], i);
    results[i] = each_lane([&](unsigned l) {
      const u32 addend = sums[i][l], sum = addend + c[l];
      const bool overflows = static_cast<s32>((sum ^ addend) & (sum ^ c[l])) < 0;
      return pick(product.saturates & overflows, 0x7fffffff + (addend >> 31), sum);
    });
  }
  write_results(warp, op, lanes, results, 2 * product.row_groups);
}

/// Folds `term(sum, a, b)` along k for each element of D, where a register holds one piece of k.
template <class Word, class Read, class Term>
std::array<LanesOf<Word>, 4> fold(const Operation& op, Read read, Term term) {
  const auto product = op.options<Product>();
  std::array<LanesOf<Word>, 4> sums{};
  for (unsigned i = 0; i < 2U * product.row_groups; ++i) {
    sums[i] = read(op.sources[2], i);
    for (unsigned step = 0; step < product.a_steps; ++step) {
      const LanesOf<Word> a = read(op.sources[0], step * product.row_groups + i / 2),
                          b = read(op.sources[1], step);
      for (unsigned t = 0; t < 4; ++t) {
        for (unsigned l = 0; l < kWarpSize; ++l)
          sums[i][l] = term(sums[i][l], a[l / 4 * 4 + t], b[(l % 4 * 2 + i % 2) * 4 + t]);
      }
    }
  }
  return sums;
}

void multiply_bits(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto product = op.options<Product>();
  const auto sums = fold<u32>(
      op, [&](const Source& source, unsigned i) { return warp.raw(source, i); },
      [&](u32 sum, u32 a, u32 b) { return sum + std::popcount(product.exclusive_or ? a ^ b : a & b); });
  write_results(warp, op, lanes, sums, 2 * product.row_groups);
}

void multiply_doubles(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto read = [&](const Source& source, unsigned i) {
    const Lanes low = warp.raw(source, 2 * i), high = warp.read(source, 2 * i + 1);
    return each_lane([&](unsigned l) { return join_words(low[l], high[l]); });
  };
  const auto sums = fold<u64>(op, read, [](u64 sum, u64 a, u64 b) {
    return bits_of(std::fma(as_double(a), as_double(b), as_double(sum)));
  });
  for (unsigned i = 0; i < 2U * op.options<Product>().row_groups; ++i) {
    warp.write_wide({op.destination.place, static_cast<u8>(op.destination.index + 2 * i)}, lanes, sums[i]);
  }
}

void decode_elements(Decoder& in, Product& product) {
  const auto among = [&](Element first, Decoder::Names names) {
    return static_cast<Element>(static_cast<unsigned>(first) + in.require(names));
  };
  switch (in.opcode()) {
    case HMMA:
      product.half_sums = in.require({"F32", "F16"}) == 1;
      product.a = product.b = in.take("BF16")   ? Element::Bf16
                              : in.take("TF32") ? Element::Tf32
                                                : Element::F16;
      break;
    case QMMA:
      product.half_sums = in.require({"F32", "F16"}) == 1;
      product.a = among(Element::E4m3, {"E4M3", "E5M2"});
      product.b = among(Element::E4m3, {"E4M3", "E5M2"});
      break;
    case IMMA:
      product.a = among(Element::U8, {"U8", "S8", "U4", "S4"});
      product.b = among(Element::U8, {"U8", "S8", "U4", "S4"});
      product.saturates = in.take("SAT");
      break;
    case BMMA:
      product.a = product.b = Element::Bit;
      product.exclusive_or = in.require({"AND", "XOR"}) == 1;
      in.require({"POPC"});
      break;
    default: product.a = product.b = Element::F64;
  }
}

void decode_shape(Decoder& in, Product& product) {
  constexpr unsigned kShortShapes = 5;
  constexpr std::array<u16, 15> kDepths{4, 4, 16, 32, 128, 4, 4, 8, 8, 16, 16, 32, 64, 128, 256};
  const unsigned shape = in.require({"884", "8X8X4", "8816", "8832", "88128", "1684", "16X8X4", "1688",
                                     "16X8X8", "16816", "16X8X16", "16832", "16864", "168128", "168256"});
  const unsigned bits = bits_in(product.a);
  product.row_groups = shape < kShortShapes ? 1 : 2;
  product.sparse = in.take("SP");
  product.b_steps = kDepths[shape] * std::min(bits, 32U) / 128;
  product.a_steps = product.sparse ? product.b_steps / 2 : product.b_steps;
  const bool floats = product.a <= Element::E5m2;
  if (product.a_steps == 0 || product.b_steps > 4 || bits != bits_in(product.b) ||
      (floats && product.row_groups == 1)) {
    throw InputError("this shape is not supported for these types");
  }
}

}  // namespace

Handler decode_matrix(Decoder& in) {
  const isa::Opcode opcode = in.opcode();
  if (isa::info(opcode).pipe != isa::Pipe::Tensor) return nullptr;
  Product product;
  decode_elements(in, product);
  decode_shape(in, product);
  const unsigned words = opcode == DMMA ? 2 : 1,
                 sum_words = words * product.row_groups * (product.half_sums ? 1 : 2);
  const Type type =
      opcode == DMMA ? Type::Float : Type::Bits;  // only a double's upper word is read with its sign
  in.destination(sum_words);
  in.source(type, words * product.a_steps * product.row_groups);
  in.suffix({"ROW"});
  in.source(type, words * product.b_steps);
  in.suffix({"COL"});
  in.source(type, sum_words);
  if (product.sparse) {
    in.source();
    product.selector = in.operand(isa::OperandKind::Integer).value;
  }
  if (opcode == DMMA) return in.with(vectorised<multiply_doubles>(), product);
  if (opcode == BMMA) return in.with(multiply_bits, product);
  return in.with(opcode == IMMA ? vectorised<multiply_integers>() : vectorised<multiply_floats>(), product);
}

}  // namespace warpsim::emulator
