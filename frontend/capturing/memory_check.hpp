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

class MemoryCheck {
 public:
  std::uint64_t changed_bytes = 0;    // by the GPU
  std::uint64_t differing_bytes = 0;  // at all

  /// Of those, the ones in pieces that are outside every tolerance.
  std::uint64_t wrong_bytes() const { return wrong().bytes; }
  std::uint64_t first_wrong_address() const { return wrong().first_address; }
  /// Adds the bytes at `address`: before the launch, and after it on either side.
  void add(const Leeway& leeway, std::uint64_t address, std::string_view before, std::string_view gpu,
           std::string_view emulated);
  /// Such as "bit for bit" or "within 0.39% as BF16".
  std::string verdict() const;

 private:
  struct Pieces {
    std::uint64_t count = 0, bytes = 0, first_address = 0;

    void add(std::uint64_t address, std::uint64_t differing);
  };

  const Pieces& wrong() const;

  Pieces inexact_, beyond_bound_, far_beyond_;  // each includes the next
  Deviation worst_;
};

}  // namespace warpsim::capturing
