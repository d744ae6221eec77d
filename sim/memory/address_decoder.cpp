#include "sim/memory/address_decoder.hpp"

#include <stdexcept>

#include "sim/memory/default_policy.hpp"

namespace warpsim::memory {

AddressDecoder::AddressDecoder(const config::Config& config)
    : config_(config),
      hashed_(config),
      other_(unless_default(AddressMappings::make("address_mapping", config.address_mapping, config))) {}

CachePlace AddressDecoder::other_cache_place(std::uint64_t line) const {
  const CachePlace place = other_->cache_place(line);
  if (place.home >= config_.l2.partitions || place.slice >= config_.l2.slices / config_.l2.partitions)
    throw std::logic_error("the address mapping chose a slice that does not exist");
  return place;
}

DramPlace AddressDecoder::other_dram_place(std::uint64_t line) const {
  const DramPlace place = other_->dram_place(line);
  if (place.channel >= config_.dram.channels || place.bank >= config_.dram.banks)
    throw std::logic_error("the address mapping chose a channel or bank that does not exist");
  return place;
}

}  // namespace warpsim::memory
