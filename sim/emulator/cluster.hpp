// The blocks that run together and reach each other's shared memory. In a plain launch each block is one.
#pragma once

#include <vector>

#include "sim/emulator/block.hpp"

namespace warpsim::emulator {

struct Cluster {
  std::vector<Block> blocks;  // by rank
  unsigned live_warps = 0;
  SyncLocations locations;  // in shared memory, each by its remote address

  // The cluster's barrier. Warps that have exited count as arrived.
  unsigned arrived_warps = 0;
  u32 phase = 0;

  void arrive(Warp& warp);
  void wait(Warp& warp) const;
  void leave(const Warp& warp);

 private:
  void release_if_full();
};

}  // namespace warpsim::emulator
