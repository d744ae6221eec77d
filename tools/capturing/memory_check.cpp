#include "tools/capturing/memory_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "sim/isa/instruction.hpp"

namespace warpsim::capturing {
namespace {

// Allocators keep arrays this far apart, so a piece has one type.
constexpr std::size_t kPieceBytes = 256;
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

/// The largest error of the elements in a piece, if it is read in this format.
double error_as(emulator::FloatFormat format, std::string_view before, std::string_view gpu,
                std::string_view emulated) {
  const std::size_t width = format.bits() / 8;
  if (gpu.size() % width != 0) return kNoMatch;
  const auto element = [&](std::string_view bytes, std::size_t offset) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], width);
    return bits;
  };

  // A sum that cancels is only as exact as its terms, which are about as large as the other results.
  std::vector<double> written;
  for (std::size_t at = 0; at < gpu.size(); at += width) {
    const double size = std::abs(emulator::widen(element(gpu, at), format));
    if (element(gpu, at) != element(before, at) && size > 0 && std::isfinite(size)) written.push_back(size);
  }
  const auto middle = written.begin() + static_cast<std::ptrdiff_t>(written.size() / 2);
  std::ranges::nth_element(written, middle);
  const double median = written.empty() ? 0 : *middle;
  // Small integers read as denormals. Only the narrow formats have those among their everyday values.
  const double least_normal = std::ldexp(1, 1 - format.bias());
  if (median < least_normal && format.exponent_bits >= emulator::kF32.exponent_bits) return kNoMatch;

  double worst = 0;
  for (std::size_t at = 0; at < gpu.size(); at += width) {
    if (element(gpu, at) == element(emulated, at)) continue;
    const double theirs = emulator::widen(element(gpu, at), format);
    const double ours = emulator::widen(element(emulated, at), format);
    if (std::isnan(theirs) && std::isnan(ours)) continue;
    if (!std::isfinite(theirs) || !std::isfinite(ours)) return kNoMatch;
    worst = std::max(worst, std::abs(ours - theirs) / std::max({std::abs(theirs), median, least_normal}));
  }
  return worst;
}

}  // namespace

Leeway::Leeway(const trace::Kernel& kernel) {
  using enum isa::Opcode;
  bool is_exact = true, has_f64 = false, has_f16 = false, has_bf16 = false, has_e4m3 = false,
       has_e5m2 = false;
  for (const trace::CodeLine& line : kernel.code) {
    const isa::Instruction instruction = isa::parse_instruction(line.sass);
    const auto names = [&](std::string_view type) {
      return std::ranges::any_of(instruction.modifiers,
                                 [&](const std::string& each) { return each.starts_with(type); });
    };
    const isa::Pipe pipe = isa::info(instruction.opcode).pipe;
    depends_on_timing |= shows_timing(instruction);
    is_exact &= !is_inexact(instruction);
    has_f64 |= pipe == isa::Pipe::Fp64 || instruction.opcode == DMMA || names("F64");
    has_bf16 |= names("BF16");
    has_f16 |= names("F16") || (pipe == isa::Pipe::Fp16 && !names("BF16") && !names("MMA"));
    has_e4m3 |= instruction.opcode == F2FP && names("E4M3");
    has_e5m2 |= instruction.opcode == F2FP && names("E5M2");
  }
  if (is_exact && !depends_on_timing) return;
  if (has_f64) tolerances.push_back({"FP64", emulator::kF64, 0x1p-32});
  tolerances.push_back({"FP32", emulator::kF32, 0x1p-10});
  if (has_f16) tolerances.push_back({"FP16", emulator::kF16, 0x1p-8});
  if (has_bf16) tolerances.push_back({"BF16", emulator::kBf16, 0x1p-6});
  if (has_e4m3) tolerances.push_back({"E4M3", emulator::kE4m3, 0x1p-3});
  if (has_e5m2) tolerances.push_back({"E5M2", emulator::kE5m2, 0x1p-2});
}

void MemoryCheck::add(const Leeway& leeway, std::uint64_t address, std::string_view before,
                      std::string_view gpu, std::string_view emulated) {
  changed_bytes += count_differences(before, gpu);
  if (gpu == emulated) return;
  for (std::size_t start = 0; start < gpu.size(); start += kPieceBytes) {
    const auto piece = [&](std::string_view bytes) { return bytes.substr(start, kPieceBytes); };
    const std::uint64_t differing = count_differences(piece(gpu), piece(emulated));
    if (differing == 0) continue;
    differing_bytes += differing;

    Tolerance best{.bound = 1};
    double error = kNoMatch;
    for (const Tolerance& each : leeway.tolerances) {
      const double its_error = error_as(each.format, piece(before), piece(gpu), piece(emulated));
      if (its_error / each.bound >= error / best.bound) continue;
      best = each;
      error = its_error;
    }
    if (error > best.bound) {
      if (wrong_bytes == 0) first_wrong_address = address + start;
      wrong_bytes += differing;
    } else if (error * worst_tolerance.bound >= worst_error * best.bound) {
      worst_error = error;
      worst_tolerance = best;
    }
  }
}

std::string MemoryCheck::verdict() const {
  if (wrong_bytes != 0)
    return fmt::format("{} bytes differ, from {:#x} on", wrong_bytes, first_wrong_address);
  if (differing_bytes == 0) return "bit for bit";
  return fmt::format("within {:.2g}% as {}", 100 * worst_error, worst_tolerance.name);
}

}  // namespace warpsim::capturing
