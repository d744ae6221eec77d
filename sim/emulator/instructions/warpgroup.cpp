// wgmma. The four warps of a warpgroup meet at each one, and the last to come works it out for them all: once
// one warp has waited for its result, a kernel may overwrite the matrices of all four.
//
// A warp holds 16 rows of A and of D as the operands of mma do, and D goes on in groups of 8 columns.
#include <cstring>
#include <tuple>

#include "sim/emulator/access.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/instructions/fragments.hpp"
#include "sim/emulator/instructions/matrix_elements.hpp"
#include "sim/emulator/tensor_map.hpp"
#include "sim/emulator/vectorised.hpp"
#include "sim/isa/hopper.hpp"
#include "sim/support/error.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

struct GroupOptions {
  Element a = Element::F16, b = Element::F16;
  u8 column_groups = 0;
  u8 descriptors = 0;  // the first of four uniform registers: two for A, and two for B
  u8 selector = 0;     // of the lanes that hold a sparse A's metadata
  bool a_in_registers = false, transposes_a = false, transposes_b = false;
  bool sparse = false, negates = false, half_sums = false, saturates = false;
};

enum GroupSource : u8 { kA, kSums, kMetadata };

/// A matrix in shared memory, made of cores of 8 rows of 16 bytes.
class SharedMatrix {
 public:
  SharedMatrix(const Warp& warp, unsigned first_register, bool transposed)
      : bits_(join_words(warp.uniforms[first_register], warp.uniforms[first_register + 1])),
        transposed_(transposed),
        shared_(warp.block->shared.data(), warp.grid->shared_bytes) {}

  bool operator==(const SharedMatrix& other) const { return bits_ == other.bits_; }

  /// For the `group`th 8 rows of A or columns of B, the `step`th 16 bytes along k, as LDSM would load them.
  Lanes core(unsigned group, unsigned step) const {
    constexpr std::array<u32, 4> kSpans{16, 128, 64, 32};
    const u32 span = kSpans[bits_ >> 62], leading = offset(16), stride = offset(32);
    // Cores lie side by side within the swizzle's span.
    const bool across_groups = transposed_ && span != kRowBytes;
    const u32 along = (across_groups ? group : step) * kRowBytes, across = across_groups ? step : group;
    const u32 start =
        offset(0) + (along & (span - 1)) + (along >> std::countr_zero(span)) * leading + across * stride;
    Lanes rows;
    for (unsigned row = 0; row < 8; ++row) {
      const u32 address = swizzled(start + row * span, span, bits_ >> 49 & 7);
      if (address + kRowBytes > shared_.size()) {
        throw Fault(0,
                    "out-of-bounds matrix: its descriptor leads to shared address {:#x} (the block's shared "
                    "memory ends at {:#x})",
                    address, shared_.size());
      }
      std::memcpy(&rows[4 * row], &shared_[address], kRowBytes);
    }
    return transposed_ ? transpose(rows) : rows;
  }

 private:
  static constexpr u32 kRowBytes = 16;

  u32 offset(unsigned first_bit) const { return (bits_ >> first_bit & 0x3fff) * kRowBytes; }

  u64 bits_;
  bool transposed_;
  std::span<const std::byte> shared_;
};

const Operation& current_operation(const Warp& warp) { return warp.grid->code->operations[warp.flow.pc - 1]; }

/// For each k, both matrices are spread over the lanes as D is.
template <class Number>
class GroupProduct {
 public:
  GroupProduct(std::span<Warp> warps, const GroupOptions& options)
      : warps_(warps), options_(options), run_(options.a == Element::Bit ? 1 : 32 / bits_in(options.a)) {}

  template <class Term>
  void multiply(Term term) {
    const SharedMatrix b = b_of(warps_[0]);
    for (unsigned member = 0; member < kWarpgroupWarps; ++member) {
      if (b_of(warps_[member]) != b)
        throw Fault(0, "the warps of a warpgroup give different descriptors of B");
      read_a(member);
    }
    for (unsigned group = 0; group < options_.column_groups; ++group) {
      read_b(b, group);
      for (unsigned member = 0; member < kWarpgroupWarps; ++member) {
        Sums<Number> sums{};
        for (unsigned k = 0; k < depth(); ++k) {
          for (unsigned i = 0; i < sums.size(); ++i) {
            const LanesOf<Number>&left = a_[member][k][i / 2], &right = b_[k][i % 2];
            for (unsigned l = 0; l < kWarpSize; ++l) sums[i][l] += term(left[l], right[l]);
          }
        }
        accumulate(warps_[member], group, sums);
      }
    }
  }

 private:
  static constexpr unsigned kMaxDepth = 64;
  using Pair = std::array<LanesOf<Number>, 2>;  // A's upper and lower 8 rows; B's even and odd columns

  unsigned b_steps() const { return options_.sparse ? 4 : 2; }
  unsigned depth() const { return 4 * b_steps() * run_; }

  SharedMatrix b_of(const Warp& warp) const {
    return {warp, current_operation(warp).options<GroupOptions>().descriptors + 2U, options_.transposes_b};
  }

  LanesOf<Number> elements(const Lanes& packed, Element element, unsigned index) const {
    return element == Element::Bit ? std::bit_cast<LanesOf<Number>>(packed)
                                   : unpack<Number>(packed, element, index);
  }

  unsigned k_of(unsigned step, unsigned word, unsigned index) const {
    return (4 * step + word) * run_ + index;
  }

  void read_a(unsigned member) {
    const Warp& warp = warps_[member];
    const Operation& op = current_operation(warp);
    const SharedMatrix matrix(warp, op.options<GroupOptions>().descriptors, options_.transposes_a);
    if (options_.sparse) std::fill_n(a_[member].begin(), depth(), Pair{});
    for (unsigned part = 0; part < 4; ++part) {
      const unsigned step = part / 2, half = part % 2;
      const Lanes packed =
          options_.a_in_registers ? warp.raw(op.sources[kA], part) : matrix.core(2 * member + half, step);
      for (unsigned index = 0; index < run_; ++index) {
        LanesOf<Number> values = elements(packed, options_.a, index);
        if (options_.negates) values = each_lane([&](unsigned l) { return -values[l]; });
        if (options_.sparse) {
          scatter_sparse(member, half, values, k_of(step, 0, index));
          continue;
        }
        for_each_word(
            [&](auto word) { a_[member][k_of(step, word, index)][half] = along_rows<word()>(values); });
      }
    }
  }

  void scatter_sparse(unsigned member, unsigned half, const LanesOf<Number>& values, unsigned first) {
    const Lanes metadata = warps_[member].raw(current_operation(warps_[member]).sources[kMetadata]);
    for (unsigned l = 0; l < kWarpSize; ++l) {
      const unsigned k = sparse_position(options_.a, 2 * options_.selector, metadata, 8 * half + l / 4,
                                         first + l % 4 * run_);
      std::fill_n(&a_[member][k][half][l / 4 * 4], 4, values[l]);
    }
  }

  void read_b(const SharedMatrix& matrix, unsigned group) {
    for (unsigned step = 0; step < b_steps(); ++step) {
      const Lanes packed = matrix.core(group, step);
      for (unsigned index = 0; index < run_; ++index) {
        const LanesOf<Number> values = elements(packed, options_.b, index);
        for_each_word([&](auto word) {
          b_[k_of(step, word, index)] = {down_columns<word(), 0>(values), down_columns<word(), 1>(values)};
        });
      }
    }
  }

  void accumulate(Warp& warp, unsigned group, const Sums<Number>& sums) const {
    const Operation& op = current_operation(warp);
    const unsigned count = options_.half_sums ? 2 : 4;
    for (unsigned i = 0; i < count; ++i) {
      const Lanes old =
          warp.test(op.conditions[0]) != 0 ? warp.raw(op.sources[kSums], count * group + i) : Lanes{};
      Lanes& result = warp.reg(op.destination.index + count * group + i);
      if constexpr (std::is_same_v<Number, float>) {
        result = add_sums(sums, i, old, options_.half_sums);
      } else {
        result = add_sums(sums, i, old, options_.saturates);
      }
    }
  }

  std::span<Warp> warps_;
  GroupOptions options_;
  unsigned run_;  // elements in a word; a word of bits counts as one
  alignas(64) std::array<std::array<Pair, kMaxDepth>, kWarpgroupWarps> a_;
  alignas(64) std::array<Pair, kMaxDepth> b_;
};

/// The warpgroup if all the others are waiting, which frees them; otherwise this warp waits.
std::span<Warp> meet(Warp& warp, LaneMask lanes) {
  if (lanes != kAllLanes)
    throw Fault(first_lane(lanes), "only the lanes {:#010x} of the warp reach a wgmma", lanes);
  ++warp.effects;
  if (warp.block->warps_at_wgmma(warp) + 1 < kWarpgroupWarps) {
    warp.stop_at(Warp::kWarpgroup);
    return {};
  }
  const std::span<Warp> warps = warp.block->warpgroup(warp);
  const auto form = [](const Warp& member) {
    const auto options = current_operation(member).options<GroupOptions>();
    return std::tuple(options.a, options.b, options.column_groups, options.a_in_registers, options.sparse,
                      options.half_sums);
  };
  for (Warp& member : warps) {
    if (form(member) != form(warp)) throw Fault(0, "the warps of a warpgroup reach different wgmmas");
    member.waits_at = Warp::kNoBarrier;
  }
  return warps;
}

template <class Number, auto term>
void multiply_in_group(Warp& warp, const Operation& op, LaneMask lanes) {
  const std::span<Warp> warps = meet(warp, lanes);
  if (!warps.empty()) GroupProduct<Number>(warps, op.options<GroupOptions>()).multiply(term);
}

constexpr auto kTimes = [](auto a, auto b) { return a * b; };
// The gaps in a sparse A must not meet an infinity or a NaN in B.
constexpr auto kTimesUnlessZero = [](float a, float b) { return as_float(bits_of(a * b) & spread(a != 0)); };
constexpr auto kCommonBits = [](s32 a, s32 b) { return std::popcount(static_cast<u32>(a & b)); };

void decode_types(Decoder& in, GroupOptions& options) {
  if (in.opcode() == BGMMA) {
    in.require({"AND"});
    in.require({"POPC"});
    options.a = options.b = Element::Bit;
  } else if (in.opcode() == IGMMA) {
    options.a = take_element(in, Element::U8, {"U8", "S8"});
    options.b = take_element(in, Element::U8, {"U8", "S8"});
    options.saturates = in.take("SAT");
  } else {
    options.half_sums = in.require({"F32", "F16"}) == 1;
    std::tie(options.a, options.b) = take_float_elements(in, in.opcode() == QGMMA);
  }
}

Handler decode_group_product(Decoder& in) {
  const isa::GroupProduct shape = isa::group_product(in.instruction());
  GroupOptions options{.column_groups = static_cast<u8>(shape.n / 8),
                       .a_in_registers = shape.a_in_registers,
                       .sparse = in.take("SP")};
  in.take(fmt::format("64X{}X{}", shape.n, shape.k));
  decode_types(in, options);
  in.destination(shape.sum_registers());
  if (options.a_in_registers) {
    in.source(Type::Float, 4);
    options.negates = in.op().sources[kA].flip != 0;
  } else {
    in.implied_source(0);
  }
  options.descriptors = in.operand(isa::OperandKind::Descriptor).uniform;
  if (!shape.empty && options.descriptors + 4 > isa::kURZ)
    throw InputError("its descriptors are not supported");
  for (const std::string_view sign : {"NEGA", "NEGB"}) options.negates ^= in.suffix({sign}).has_value();
  options.transposes_a = in.suffix({"TNSPA"}).has_value();
  options.transposes_b = in.suffix({"TNSPB"}).has_value();
  in.source(Type::Bits, shape.sum_registers());
  in.optional_condition(true);
  if (options.sparse) in.source();
  if (in.next_is(isa::OperandKind::Integer)) options.selector = in.operand().value;
  if (shape.commits) in.operand();

  if (shape.empty) return do_nothing;
  if (in.opcode() == BGMMA) return in.with(multiply_in_group<s32, kCommonBits>, options);
  if (in.opcode() == IGMMA) return in.with(vectorised<multiply_in_group<s32, kTimes>>(), options);
  return in.with(options.sparse ? vectorised<multiply_in_group<float, kTimesUnlessZero>>()
                                : vectorised<multiply_in_group<float, kTimes>>(),
                 options);
}

/// WARPGROUP.WAIT, which cuBLAS puts after an ARRIVE as a barrier of the four warps.
void wait_for_group(Warp& warp, const Operation&, LaneMask) {
  const std::span<Warp> warps = warp.block->warpgroup(warp);
  if (warp.block->warps_at_wgmma(warp) + 1 < warps.size()) return warp.stop_at(Warp::kWarpgroup);
  for (Warp& member : warps) member.waits_at = Warp::kNoBarrier;
}

/// The warp waits for the registers here, so the loop that compilers put round this takes one turn.
void set_register_count(Warp& warp, const Operation& op, LaneMask lanes) {
  warp.set_predicate(op.predicate_results[0], lanes, kAllLanes);
  warp.wanted_registers = op.sources[0].value;
  warp.stop_at(Warp::kRegisterPool);
  warp.block->share_registers();
}

}  // namespace

Handler decode_warpgroup(Decoder& in) {
  if (isa::is_group_product(in.opcode())) return decode_group_product(in);
  if (in.opcode() == USETMAXREG) {
    in.require({"TRY_ALLOC", "DEALLOC"});
    in.require({"CTAPOOL"});
    in.predicate_results(1);
    in.implied_source(in.operand(isa::OperandKind::Integer).value);
    return set_register_count;
  }
  if (in.opcode() != WARPGROUP) return nullptr;
  if (in.take("WAIT")) return wait_for_group;
  in.require({"ARRIVE", "DEPBAR"});
  in.take("LE");
  while (in.peek() != nullptr) in.operand();
  return do_nothing;
}

}  // namespace warpsim::emulator
