#include "frontend/capturing/memory_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "sim/isa/instruction.hpp"

namespace warpsim::capturing {
namespace {

// Allocators keep arrays this far apart, so a piece has one type.
constexpr std::size_t kPieceBytes = 256;
// Attention and split-K products round their terms to a narrow format. Where a term that is several times the
// median result rounds the other way, a whole row is off by more than the bound. That is rare, and a wrong
// instruction is not.
constexpr double kOutlierBounds = 4;
constexpr std::uint64_t kPiecesPerOutlier = 100;
constexpr double kNoMatch = std::numeric_limits<double>::infinity();

bool is_inexact(const isa::Instruction& instruction) {
  using enum isa::Opcode;
  constexpr std::array kInexact{MUFU, HMMA, QMMA, DMMA, HGMMA, QGMMA, RED, REDG, UBLKRED, UTMAREDG, REDAS};
  return std::ranges::count(kInexact, instruction.opcode) != 0;
}

bool shows_timing(const isa::Instruction& instruction) {
  using enum isa::Opcode;
  if (instruction.opcode == ATOM || instruction.opcode == ATOMG || instruction.opcode == ATOMS) return true;
  return std::ranges::any_of(instruction.operands, [](const isa::Operand& operand) {
    return operand.name.starts_with("SR_CLOCK") || operand.name.starts_with("SR_GLOBALTIMER") ||
           operand.name.starts_with("SR_VIRT");
  });
}

std::uint64_t count_differences(std::string_view a, std::string_view b) {
  if (a == b) return 0;
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) count += a[i] != b[i] ? 1 : 0;
  return count;
}

double median_of(std::vector<double>& values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return values.empty() ? 0 : *middle;
}

struct Piece {
  std::string_view before, gpu, emulated;
};

/// A piece, read as elements of one format.
class Reading {
 public:
  Reading(const Piece& piece, emulator::FloatFormat format)
      : piece_(piece), format_(format), width_(format.bits() / 8), count_(piece.gpu.size() / width_) {
    std::vector<double> all, changed;
    for (std::size_t i = 0; i < count_; ++i) {
      const double size = std::abs(value(piece.gpu, i));
      if (size == 0 || !std::isfinite(size)) continue;
      all.push_back(size);
      if (bits(piece.gpu, i) != bits(piece.before, i)) changed.push_back(size);
    }
    constexpr double kSpread = 16, kShare = 0.8;
    median_ = median_of(all);
    const auto near = std::ranges::count_if(
        all, [&](double size) { return size < kSpread * median_ && size * kSpread > median_; });
    is_convincing_ = width_ > 1 && piece.gpu.size() == kPieceBytes &&
                     static_cast<double>(near) >= kShare * static_cast<double>(count_);
    // Otherwise the unchanged elements may be anything, rather than results that were there already.
    if (!is_convincing_) median_ = median_of(changed);
  }

  /// Whether most elements have one size. In too narrow a format, every other one is random bits.
  bool is_convincing() const { return is_convincing_; }

  double largest_error() const {
    // Small integers read as denormals. Only the narrow formats have those among their everyday values.
    const double least_normal = std::ldexp(1, 1 - format_.bias());
    const bool is_wide = format_.exponent_bits >= emulator::kF32.exponent_bits;
    if (piece_.gpu.size() % width_ != 0 || (is_wide && median_ < least_normal)) return kNoMatch;

    double worst = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (bits(piece_.gpu, i) == bits(piece_.emulated, i)) continue;
      const double theirs = value(piece_.gpu, i), ours = value(piece_.emulated, i);
      if (std::isnan(theirs) && std::isnan(ours)) continue;
      if (!std::isfinite(theirs) || !std::isfinite(ours)) return kNoMatch;
      // A sum that cancels is only as exact as its terms, which are about as large as the other results.
      worst = std::max(worst, std::abs(ours - theirs) / std::max({std::abs(theirs), median_, least_normal}));
    }
    return worst;
  }

 private:
  std::uint64_t bits(std::string_view bytes, std::size_t index) const {
    std::uint64_t element = 0;
    std::memcpy(&element, &bytes[index * width_], width_);
    return element;
  }
  double value(std::string_view bytes, std::size_t index) const {
    return emulator::widen(bits(bytes, index), format_);
  }

  Piece piece_;
  emulator::FloatFormat format_;
  std::size_t width_, count_;
  double median_ = 0;
  bool is_convincing_ = false;
};

/// In the format that suits the piece best. A wider one would hide the errors of every other element.
Deviation deviation(const Leeway& leeway, const Piece& piece) {
  Deviation best{kNoMatch};
  unsigned widest = emulator::kF64.bits();
  for (const Tolerance& tolerance : leeway.tolerances) {
    if (tolerance.format.bits() > widest) break;
    const Reading reading(piece, tolerance.format);
    if (reading.is_convincing()) widest = tolerance.format.bits();
    const Deviation here{reading.largest_error(), tolerance};
    if (here.share_of_bound() < best.share_of_bound()) best = here;
  }
  return best;
}

}  // namespace

Leeway::Leeway(const trace::Kernel& kernel) {
  using enum isa::Opcode;
  bool is_exact = true, has_f64 = false, has_f16 = false, has_bf16 = false, has_e4m3 = false,
       has_e5m2 = false;
  bool has_exponential = false, has_product = false;
  for (const trace::CodeLine& line : kernel.code) {
    const isa::Instruction instruction = isa::parse_instruction(line.sass);
    const auto names = [&](std::string_view type) {
      return std::ranges::any_of(instruction.modifiers,
                                 [&](const std::string& each) { return each.starts_with(type); });
    };
    const isa::Pipe pipe = isa::info(instruction.opcode).pipe;
    depends_on_timing |= shows_timing(instruction);
    is_exact &= !is_inexact(instruction);
    has_exponential |= instruction.opcode == MUFU && instruction.has("EX2");
    has_product |= pipe == isa::Pipe::Tensor;
    has_f64 |= pipe == isa::Pipe::Fp64 || instruction.opcode == DMMA || names("F64");
    has_bf16 |= names("BF16");
    has_f16 |= names("F16") || (pipe == isa::Pipe::Fp16 && !names("BF16") && !names("MMA"));
    has_e4m3 |= instruction.opcode == F2FP && names("E4M3");
    has_e5m2 |= instruction.opcode == F2FP && names("E5M2");
  }
  if (is_exact && !depends_on_timing) return;
  if (has_e4m3) tolerances.push_back({"E4M3", emulator::kE4m3, 0x1p-3});
  if (has_e5m2) tolerances.push_back({"E5M2", emulator::kE5m2, 0x1p-2});
  if (has_f16) tolerances.push_back({"FP16", emulator::kF16, 0x1p-8});
  if (has_bf16) tolerances.push_back({"BF16", emulator::kBf16, 0x1p-6});
  // Attention rounds its exponentials to a narrow format and multiplies on, so its FP32 sums are no better.
  const bool is_coarse = has_exponential && has_product && !tolerances.empty();
  tolerances.push_back({"FP32", emulator::kF32, is_coarse ? tolerances.back().bound : 0x1p-10});
  if (has_f64) tolerances.push_back({"FP64", emulator::kF64, 0x1p-32});
}

void MemoryCheck::add(const Leeway& leeway, std::uint64_t address, std::string_view before,
                      std::string_view gpu, std::string_view emulated) {
  changed_bytes += count_differences(before, gpu);
  if (gpu == emulated) return;
  for (std::size_t start = 0; start < gpu.size(); start += kPieceBytes) {
    const Piece piece{before.substr(start, kPieceBytes), gpu.substr(start, kPieceBytes),
                      emulated.substr(start, kPieceBytes)};
    const std::uint64_t differing = count_differences(piece.gpu, piece.emulated);
    if (differing == 0) continue;
    differing_bytes += differing;
    const Deviation found = deviation(leeway, piece);
    inexact_.add(address + start, differing);
    if (found.share_of_bound() > 1) beyond_bound_.add(address + start, differing);
    if (found.share_of_bound() > kOutlierBounds) far_beyond_.add(address + start, differing);
    if (found.share_of_bound() >= worst_.share_of_bound()) worst_ = found;
  }
}

void MemoryCheck::Pieces::add(std::uint64_t address, std::uint64_t differing) {
  if (count++ == 0) first_address = address;
  bytes += differing;
}

const MemoryCheck::Pieces& MemoryCheck::wrong() const {
  return beyond_bound_.count * kPiecesPerOutlier <= inexact_.count ? far_beyond_ : beyond_bound_;
}

std::string MemoryCheck::verdict() const {
  if (const std::uint64_t bytes = wrong_bytes(); bytes != 0)
    return fmt::format("{} {}, from {:#x} on", bytes, bytes == 1 ? "byte differs" : "bytes differ",
                       first_wrong_address());
  if (differing_bytes == 0) return "bit for bit";
  return fmt::format("within {:.2g}% as {}", 100 * worst_.error, worst_.tolerance.name);
}

}  // namespace warpsim::capturing
