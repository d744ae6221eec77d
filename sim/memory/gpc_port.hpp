#pragma once

#include <vector>

#include "sim/config/config.hpp"
#include "sim/engine/engine.hpp"
#include "sim/memory/tlb.hpp"
#include "sim/memory/topology.hpp"
#include "sim/metrics/counters.hpp"

namespace warpsim::memory {

/// Where the SMs of one GPC share a link to the crossbar, and a TLB.
class GpcPort : public engine::Unit {
 public:
  GpcPort(const config::Config& config, const Topology& topology, unsigned number, bool has_cold_tlb,
          metrics::Totals& totals);

 private:
  Time run_until(Time end) override;
  void forward_request(Message request);
  void forward_reply(Message reply);

  const Topology& topology_;
  unsigned partition_;
  std::vector<engine::Port> links_;  // for requests
  Time request_flit_time_, reply_flit_time_;
  Tlb tlb_;
  engine::Port replies_;
  metrics::Ledger ledger_;
};

}  // namespace warpsim::memory
