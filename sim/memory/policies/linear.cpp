#include "sim/memory/address_mapping.hpp"

namespace warpsim::memory {
namespace {

/// Takes plain remainders, so that a stride which shares a factor with a count camps on a few slices,
/// channels or banks.
class Linear : public AddressMapping {
 public:
  explicit Linear(const config::Config& config)
      : AddressMapping(config), l2_(config.l2), dram_(config.dram) {}

 private:
  CachePlace cache_place(std::uint64_t line) const override {
    const unsigned slices = l2_.slices / l2_.partitions;
    return {static_cast<unsigned>(line / slices % l2_.partitions), static_cast<unsigned>(line % slices),
            line / slices};
  }

  DramPlace dram_place(std::uint64_t line) const override {
    const std::uint64_t lines_in_piece = dram_.interleave / kLineBytes, piece = line / lines_in_piece;
    const std::uint64_t in_channel = piece / dram_.channels * lines_in_piece + line % lines_in_piece;
    const std::uint64_t row = in_channel / (dram_.row_size / kLineBytes);
    return {static_cast<unsigned>(piece % dram_.channels), static_cast<unsigned>(row % dram_.banks), row};
  }

  const config::L2& l2_;
  const config::Dram& dram_;
};

const AddressMappings::Entry<Linear> kLinear("linear");

}  // namespace
}  // namespace warpsim::memory
