// How TMA reads the operands of a product.
#pragma once

#include <cuda.h>

#include "frontend/libraries/blas/plan.hpp"

namespace warpsim::libraries {

/// A box has a tile's rows where they lie along k, and else 64.
CUtensorMap map_of_a(const Problem& problem, const Plan& plan);
CUtensorMap map_of_b(const Problem& problem, const Plan& plan);

}  // namespace warpsim::libraries
