// The calls that kernels make to CUDA's device runtime.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "frontend/runtime/device_work.hpp"
#include "frontend/runtime/registry.hpp"
#include "sim/emulator/device_runtime.hpp"

namespace warpsim::runtime {

/// Answers one grid's calls, and keeps the work that they ask for until the grid has ended.
class DeviceCalls : public emulator::DeviceRuntime {
 public:
  /// `waiting` launches from the device, its own included, cannot end before this grid has.
  DeviceCalls(Library& library, std::uint32_t waiting) : library_(library), waiting_(waiting) {}

  void restart() override;
  bool call(emulator::RuntimeCall call, bool per_thread, emulator::Caller& caller) override;
  std::uint32_t requests() const override { return streams_.requests().size(); }

  const DeviceStreams& streams() const { return streams_; }
  std::uint32_t waiting() const { return waiting_; }

 private:
  struct Shape {
    Address kernel = 0;
    dim3 grid, block;
    unsigned shared_bytes = 0;
  };

  struct Buffer {
    std::uint64_t bytes = 0;
    Shape shape;  // where the buffer was made for one launch
  };

  class Call;

  Library& library_;
  std::uint32_t waiting_;
  DeviceStreams streams_;
  std::map<Address, Buffer> buffers_;
  std::map<std::pair<std::uint64_t, unsigned>, cudaError_t> last_errors_;  // by block and thread
  std::vector<SharedParameters> parameters_;  // by request; they outlast restarts
};

}  // namespace warpsim::runtime
