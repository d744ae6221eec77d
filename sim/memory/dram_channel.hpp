#pragma once

#include <vector>

#include "sim/config/config.hpp"
#include "sim/engine/containers.hpp"
#include "sim/engine/engine.hpp"
#include "sim/memory/topology.hpp"
#include "sim/metrics/counters.hpp"

namespace warpsim::memory {

/// A DRAM channel with open rows. Of its oldest requests it serves the one whose row is ready first, and it
/// gathers writes so that the bus seldom turns around.
class DramChannel : public engine::Unit {
 public:
  DramChannel(const config::Config& config, const Topology& topology, unsigned number,
              metrics::Totals& totals);

 private:
  struct Bank {
    std::uint64_t open_row = ~std::uint64_t{0};
    Time closes_at = 0;
    Time reopenable_at = 0;  // the earliest activation of another row
  };

  struct Candidate {
    Time earliest;  // its arrival
    std::uint64_t row;
    std::uint32_t bank, request;
  };

  struct Queue {
    std::vector<Candidate> visible;  // oldest first
    engine::Fifo<Candidate> behind;

    std::size_t size() const { return visible.size() + behind.size(); }
  };

  Time run_until(Time end) override;
  void accept(const Message& request);
  Time decide(Time now);
  void choose_direction();
  Time ready_time(const Candidate& candidate) const;
  Time activation_time(const Candidate& candidate) const;
  Time after_refresh(std::uint32_t bank, Time now) const;
  bool hits(const Candidate& candidate) const;
  void transfer(Queue& queue, std::size_t position, Time now);

  const config::Dram& config_;
  const Topology& topology_;
  Time sector_time_, activate_, precharge_, row_timeout_, row_cycle_, activate_interval_, refresh_interval_,
      refresh_;
  unsigned row_shift_;
  Interleave by_bank_;

  std::vector<Bank> banks_;
  Time refresh_phase_;
  engine::Pool<Message> requests_;
  Queue reads_, writes_;
  bool writing_ = false;
  std::size_t batch_left_ = 0;  // requests before the other direction may have the bus
  Time bus_free_at_ = 0, next_activation_ = 0;
  Time next_decision_ = kNever;
  metrics::Ledger ledger_;
};

}  // namespace warpsim::memory
