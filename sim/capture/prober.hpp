// Decides what a capture must store of a launch, by emulating it on the GPU's memory just before it runs
// there.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/capture/captured_kernels.hpp"

namespace warpsim::capture {

class Prober {
 public:
  struct Subject {
    const isa::Cubin& cubin;
    std::string_view parameters;
    std::vector<trace::AddressRange> allocations;  // by address, and apart from each other
    emulator::FetchMemory fetch;
  };

  Prober(const trace::Target& card, std::filesystem::path nvdisasm, unsigned threads, bool reuse)
      : kernels_(card, std::move(nvdisasm), threads), reuse_(reuse) {}

  /// Gives the memory that the launch reaches, or nothing if it repeats an earlier one, which it then notes
  /// in `launch`. Throws InputError if it cannot be emulated.
  std::vector<trace::AddressRange> examine(Launch& launch, const Subject& subject);
  /// The launch that was last examined has been stored, so later ones may repeat it.
  void keep_latest();

 private:
  struct Piece {
    trace::AddressRange range;
    std::uint64_t checksum = 0;
  };
  struct Stored {
    unsigned number = 0;
    trace::Launch shape;
    unsigned resident_blocks = 0;
    emulator::RepeatConditions conditions;
    std::vector<Piece> steering;
  };

  void mirror(const std::vector<trace::AddressRange>& allocations);
  bool is_repeat(const Stored& earlier, Launch& launch, const Subject& subject) const;

  CapturedKernels kernels_;
  bool reuse_;
  std::map<std::uint64_t, std::uint64_t> placed_;              // bytes by address
  std::map<emulator::FunctionId, std::deque<Stored>> stored_;  // the latest first
  std::optional<std::pair<emulator::FunctionId, Stored>> latest_;
};

}  // namespace warpsim::capture
