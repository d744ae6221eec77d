#pragma once

#include <vector>

#include "sim/memory/slice_port.hpp"
#include "sim/memory/sync_locations.hpp"

namespace warpsim::memory {

/// Stands in for the loops that poll a flag or lock in an L2 slice. A trace has one Watch in place of such a
/// loop, and this answers it once the location has had the Signal that the loop was waiting for.
class PollingUnit {
 public:
  PollingUnit(const config::Config& config, const Topology& topology, SlicePort& port)
      : port_(port),
        poll_period_(2 * (topology.sm_to_gpc + topology.gpc_to_slice) + topology.through_slice +
                     config.l1.latency * topology.sm_period) {}

  /// A Signal or Watch for a location whose home this slice is.
  void serve(const Message& request, Time now) {
    if (request.kernel >= by_kernel_.size()) by_kernel_.resize(request.kernel + 1);
    SyncLocations<Message>& locations = by_kernel_[request.kernel];
    if (request.kind == MessageKind::Signal) {
      locations.signal(request.address, [&](const Message& watch) {
        const Time since_poll = (now - watch.at) % poll_period_;
        port_.end_watch(watch, watch.is_polled ? now + poll_period_ - since_poll : now);
      });
    } else if (locations.reached(request.address, request.value, request)) {
      port_.end_watch(request, now);
    }
  }

  void end_kernel(unsigned kernel) {
    if (kernel < by_kernel_.size()) by_kernel_[kernel].clear();
  }

 private:
  SlicePort& port_;
  Time poll_period_;  // from an SM to L2 and back
  std::vector<SyncLocations<Message>> by_kernel_;
};

}  // namespace warpsim::memory
