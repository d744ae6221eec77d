#pragma once

#include "frontend/libraries/blas/problem.hpp"

namespace warpsim::libraries {

/// Launches the kernels of a product.
void multiply(Problem problem, const Resources& resources);

}  // namespace warpsim::libraries
