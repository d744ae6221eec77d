// Tensor Cores: D = A * B + C, with the fragments laid out as PTX's mma has them.
//
// Lane 4g + t holds row g (and g + 8) of A, C and D, and column g of B. Along k, each register of A and B
// holds a run of elements, the four lanes' runs follow each other, and further registers go on from there.
#include <algorithm>
#include <cmath>

#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/instructions/matrix_elements.hpp"
#include "sim/emulator/vectorised.hpp"
#include "sim/emulator/warp.hpp"
#include "sim/support/error.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

constexpr unsigned kColumns = 8, kMaxDepth = 128;

struct Product {
  Element a = Element::F16, b = Element::F16;
  u8 row_groups = 2;            // of 8 rows
  u8 a_steps = 1, b_steps = 1;  // registers along k
  bool half_sums = false, saturates = false, exclusive_or = false;
  bool sparse = false;
  u8 selector = 0;  // of the lanes that hold a sparse A's metadata
};

template <class Number>
Sums<Number> multiply_sparse(const Warp& warp, const Operation& op, const Product& product) {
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

  const Lanes metadata = warp.raw(op.sources[3]);
  const unsigned holder = product.selector * product.a_steps * (bits_in(product.a) >= 16 ? 1 : 2);
  Sums<Number> sums;
  for (unsigned group = 0; group < product.row_groups; ++group) {
    Row rows[8] = {};
    for (unsigned step = 0; step < product.a_steps; ++step) {
      for (unsigned i = 0; i < run; ++i) {
        const auto a =
            unpack<Number>(warp.raw(op.sources[0], step * product.row_groups + group), product.a, i);
        for (unsigned t = 0; t < 4; ++t) {
          const unsigned k = (4 * step + t) * run + i;
          for (unsigned g = 0; g < 8; ++g)
            rows[g] += a[4 * g + t] * b[sparse_position(product.a, holder, metadata, 8 * group + g, k)];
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

template <class Number>
Sums<Number> multiply(const Warp& warp, const Operation& op, const Product& product) {
  if (product.sparse) return multiply_sparse<Number>(warp, op, product);
  Sums<Number> sums{};
  for (unsigned step = 0; step < product.a_steps; ++step) {
    // A short shape has no lower rows, and nothing reads their sums.
    const Lanes upper = warp.raw(op.sources[0], step * product.row_groups),
                lower = warp.raw(op.sources[0], (step + 1) * product.row_groups - 1);
    const Lanes columns = warp.raw(op.sources[1], step);
    for (unsigned i = 0; i < 32 / bits_in(product.a); ++i) {
      const auto top = unpack<Number>(upper, product.a, i), bottom = unpack<Number>(lower, product.a, i),
                 b = unpack<Number>(columns, product.b, i);
      for_each_word([&](auto word) {
        const auto first = along_rows<word()>(top), second = along_rows<word()>(bottom);
        const auto even = down_columns<word(), 0>(b), odd = down_columns<word(), 1>(b);
        for (unsigned l = 0; l < kWarpSize; ++l) {
          sums[0][l] += first[l] * even[l];
          sums[1][l] += first[l] * odd[l];
          sums[2][l] += second[l] * even[l];
          sums[3][l] += second[l] * odd[l];
        }
      });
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
  for (unsigned i = 0; i < count; ++i)
    results[i] = add_sums(sums, i, warp.raw(op.sources[2], i), product.half_sums);
  write_results(warp, op, lanes, results, count);
}

void multiply_integers(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto product = op.options<Product>();
  const Sums<s32> sums = multiply<s32>(warp, op, product);
  std::array<Lanes, 4> results;
  for (unsigned i = 0; i < 2U * product.row_groups; ++i) {
    results[i] = add_sums(sums, i, warp.raw(op.sources[2], i), product.saturates);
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
  switch (in.opcode()) {
    case HMMA:
    case QMMA:
      product.half_sums = in.require({"F32", "F16"}) == 1;
      std::tie(product.a, product.b) = take_float_elements(in, in.opcode() == QMMA);
      break;
    case IMMA:
      product.a = take_element(in, Element::U8, {"U8", "S8", "U4", "S4"});
      product.b = take_element(in, Element::U8, {"U8", "S8", "U4", "S4"});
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
