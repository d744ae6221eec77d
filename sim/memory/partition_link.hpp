#pragma once

#include "sim/config/config.hpp"
#include "sim/engine/engine.hpp"
#include "sim/memory/address_decoder.hpp"
#include "sim/memory/topology.hpp"

namespace warpsim::memory {

/// What a partition sends to the others, where its slices outnumber its links. Each slice may then use a
/// whole link, but together they get no more than all the links carry.
class PartitionLink : public engine::Unit {
 public:
  PartitionLink(const config::Crossbar& config, const Topology& topology, const AddressDecoder& decoder)
      : topology_(topology),
        decoder_(decoder),
        flit_time_(engine::transfer_time(kSectorBytes, config.partition_width, topology.l2_period)) {}

 private:
  Time run_until(Time end) override;

  const Topology& topology_;
  const AddressDecoder& decoder_;
  Time flit_time_;
  engine::Port port_;
};

}  // namespace warpsim::memory
