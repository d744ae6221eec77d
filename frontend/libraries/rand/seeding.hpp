// The first states of a generator's streams, in the orderings that cuRAND documents.
#pragma once

#include <variant>
#include <vector>

#include "frontend/libraries/kernels/generators.hpp"

namespace warpsim::libraries {

using Streams =
    std::variant<std::vector<Xorwow>, std::vector<Mrg32k3a>, std::vector<Philox>, std::vector<Mtgp32>>;

// Each gives them as they are after `offset` numbers of 32 bits.
Streams seed_xorwow(Count seed, Count offset);
Streams seed_mrg32k3a(Count seed, Count offset, bool is_legacy);
Streams seed_philox(Count seed, Count offset);
/// Empty if this build lacks the generator's parameters, which come with cuRAND's headers.
Streams seed_mtgp32(Count seed, bool is_legacy);

}  // namespace warpsim::libraries
