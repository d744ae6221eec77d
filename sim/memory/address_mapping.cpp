#include "sim/memory/address_mapping.hpp"

namespace warpsim::memory {

std::uint64_t AddressMapping::line_at(unsigned slice, std::uint64_t index) const {
  const std::uint64_t member = index % kLinesInGroup, rest = index / kLinesInGroup;
  const std::uint64_t number = by_slice_.number_at({slice, rest / partitions_});
  const std::uint64_t group = number % kGroupsInPiece;
  const std::uint64_t piece =
      by_partition_.number_at({static_cast<std::uint32_t>(rest % partitions_), number / kGroupsInPiece});
  return piece * kGroupsInPiece * kLinesInGroup | (group & 6) << 2 | (member & 2) << 1 | (group & 1) << 1 |
         (member & 1);
}

std::pair<std::uint64_t, std::uint64_t> AddressMapping::indices_of(std::uint64_t first,
                                                                   std::uint64_t last) const {
  const std::uint64_t in_group = std::uint64_t{partitions_} * kLinesInGroup;  // over all homes
  const std::uint64_t first_group = first / (in_group * kGroupsInPiece) * kGroupsInPiece;
  const std::uint64_t last_group = (last / (in_group * kGroupsInPiece) + 1) * kGroupsInPiece - 1;
  return {first_group / slices_per_partition_ * in_group,
          (last_group / slices_per_partition_ + 1) * in_group};
}

}  // namespace warpsim::memory
