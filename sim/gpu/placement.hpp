#pragma once

#include <cstdint>
#include <vector>

#include "sim/config/config.hpp"
#include "sim/gpu/occupancy.hpp"

namespace warpsim::gpu {

/// What the resident blocks hold of each SM, and which SM gets the next block: the one that could take the
/// most further blocks of that kernel (Gilman et al.). Ties go round.
class Placement {
 public:
  /// One kernel's view of the SMs.
  struct Claim {
    Occupancy occupancy;
    unsigned barriers = 0;
    std::vector<unsigned> resident;  // its blocks, by SM
    std::vector<unsigned> room;      // for more of them, by SM
    unsigned total_room = 0;
  };

  explicit Placement(const config::Sm& sm) : sm_(sm), used_(sm.count) {}

  /// The claim must stay in place until `withdraw`.
  void enter(Claim& claim);
  void withdraw(const Claim& claim) { std::erase(claims_, &claim); }

  /// The claim must have room. Returns the SM.
  unsigned place(Claim& claim);
  void release(Claim& claim, unsigned sm) { change(claim, sm, -1); }

 private:
  struct Used {
    std::uint64_t blocks = 0, warps = 0, registers = 0, barriers = 0, shared = 0;
    std::uint64_t carveout = 0;  // changes only while the SM is empty
  };

  void change(Claim& claim, unsigned sm, int blocks);
  void update_room(Claim& claim, unsigned sm) const;

  const config::Sm& sm_;
  std::vector<Used> used_;
  std::vector<Claim*> claims_;
  unsigned next_sm_ = 0;
};

}  // namespace warpsim::gpu
