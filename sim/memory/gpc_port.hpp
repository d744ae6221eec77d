#pragma once

#include <array>

#include "sim/config/config.hpp"
#include "sim/engine/containers.hpp"
#include "sim/engine/engine.hpp"
#include "sim/memory/topology.hpp"
#include "sim/metrics/counters.hpp"

namespace warpsim::memory {

/// Where the SMs of one GPC share a link to the crossbar. It merges their reads of the same sectors.
class GpcPort : public engine::Unit {
 public:
  GpcPort(const config::Config& config, const Topology& topology, unsigned number, metrics::Totals& totals);

 private:
  /// A read that is on its way, and the reads that will share its reply.
  struct alignas(64) OpenRead {
    std::uint64_t address = 0;
    std::uint8_t sectors = 0;  // 0 if the entry is free
    std::uint8_t count = 0;
    std::array<UnitId, 7> sms{};
    std::array<std::uint32_t, 7> tokens{};
  };

  Time run_until(Time end) override;
  void forward_request(Message request);
  void forward_reply(Message reply);
  bool merge(Message& read);
  std::uint32_t& latest_read(std::uint64_t line) {
    return latest_reads_[scramble(line) % latest_reads_.size()];
  }

  static constexpr std::uint32_t kNoRead = ~0U;

  const Topology& topology_;
  unsigned partition_;
  unsigned merged_reads_;
  Time request_flit_time_, reply_flit_time_;
  engine::Port requests_, replies_;
  engine::Pool<OpenRead> open_reads_;
  std::array<std::uint32_t, 1024> latest_reads_{};  // by a hash of the line
  metrics::Ledger ledger_;
};

}  // namespace warpsim::memory
