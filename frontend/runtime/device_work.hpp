// The work that a kernel can ask for, and the streams and events that order it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

#include "frontend/runtime/cuda.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::runtime {

/// A launch that runs again, with the true values of its clocks, writes its children's anew.
using SharedParameters = std::shared_ptr<std::vector<std::byte>>;

struct GridWork {
  const void* function = nullptr;  // its host address
  trace::Launch launch;
  SharedParameters parameters;
};

struct DeviceTransfer {
  cudaMemcpy3DParms box{};
  std::optional<int> fill;  // in place of a source
};

struct DeviceRequest {
  std::variant<GridWork, DeviceTransfer> work;
  trace::ChildStream stream = trace::ChildStream::Ordered;
  std::vector<std::uint32_t> after;  // earlier requests of the same grid
};

/// Those of one grid. Its calls throw CudaError.
class DeviceStreams {
 public:
  /// A stream's handle, and for the two implicit ones the block and thread that it belongs to.
  using Stream = std::tuple<Address, std::uint64_t, unsigned>;

  static constexpr Address kLegacy = 1, kPerThread = 2, kTailLaunch = 3, kFireAndForget = 4;

  /// For a call by that thread of that block.
  Stream named(Address handle, bool per_thread, std::pair<std::uint64_t, unsigned> caller) const;
  Address create_stream();
  void destroy_stream(Address handle);

  Address create_event();
  void destroy_event(Address handle);
  void record(Address event, const Stream& stream);
  void wait(const Stream& stream, Address event);

  void submit(DeviceRequest request, const Stream& stream);
  const std::vector<DeviceRequest>& requests() const { return requests_; }
  std::uint32_t tail_launches() const { return tail_launches_; }

 private:
  using Requests = std::vector<std::uint32_t>;

  Requests& ordered(const Stream& stream);
  Requests& event_at(Address handle);

  std::vector<DeviceRequest> requests_;
  std::map<Stream, Requests> streams_;  // what the next request of each follows
  std::map<Address, Requests> events_;
  Address last_handle_ = 0x100;
  std::uint32_t tail_launches_ = 0;
};

}  // namespace warpsim::runtime
