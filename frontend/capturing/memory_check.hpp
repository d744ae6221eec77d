// Comparing the memory that the emulator ends with against a GPU's. Memory has no types, so the kernel's code
// says which formats its results can have; docs/capture.md gives the rule.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/emulator/float_formats.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::capturing {

struct Tolerance {
  std::string_view name;
  emulator::FloatFormat format;
  double bound = 1;  // of the error, as a share of the value or of its neighbours' median
};

struct Deviation {
  double error = 0;
  Tolerance tolerance;

  double share_of_bound() const { return error / tolerance.bound; }
};

/// How far a kernel's results may be from a GPU's.
struct Leeway {
  Leeway() = default;
  explicit Leeway(const trace::Kernel& kernel);

  std::vector<Tolerance>
      tolerances;  // the narrowest first; none if the emulator has all of its instructions bit for bit
  bool depends_on_timing = false;  // through atomics, clocks or the numbers of SMs
};

struct MemoryCheck {
  std::uint64_t changed_bytes = 0;    // by the GPU
  std::uint64_t differing_bytes = 0;  // at all
  std::uint64_t wrong_bytes = 0;      // of those, the ones in pieces that are outside every tolerance
  std::uint64_t first_wrong_address = 0;
  Deviation worst;  // of the pieces within a tolerance

  /// Adds the bytes at `address`: before the launch, and after it on either side.
  void add(const Leeway& leeway, std::uint64_t address, std::string_view before, std::string_view gpu,
           std::string_view emulated);
  /// Such as "bit for bit" or "within 0.39% as BF16".
  std::string verdict() const;
};

}  // namespace warpsim::capturing
