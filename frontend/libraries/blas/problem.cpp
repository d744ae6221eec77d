#include "frontend/libraries/blas/problem.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>

namespace warpsim::libraries {

void Problem::set_size(Index m, Index n, Index k, Index batches) {
  require(std::min({m, n, k, batches}) >= 0);
  // The margin keeps a tile's last index within an int.
  if (std::max({m, n, k, batches}) > INT_MAX - 4096) refuse("a matrix product with a side of 2^31");
  product.m = static_cast<int>(m);
  product.n = static_cast<int>(n);
  product.k = static_cast<int>(k);
  product.batches = static_cast<int>(batches);
}

cudaDataType Problem::set_arithmetic(cublasComputeType_t arithmetic) {
  for (const cudaDataType type : {a_type, b_type, c_type, d_type}) bytes_of(type);
  if (is_fp8(a_type) && is_fp8(b_type)) {
    require_support(arithmetic == CUBLAS_COMPUTE_32F && gpu().architecture.has_fp8);
    require_support(a_type == CUDA_R_8F_E4M3 || b_type == CUDA_R_8F_E4M3);
    require_support(is_half(c_type) ? d_type == c_type || is_fp8(d_type)
                                    : c_type == CUDA_R_32F && d_type == c_type);
    return CUDA_R_32F;
  }
  require_support(a_type == b_type && c_type == d_type);
  switch (arithmetic) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
      require_support(a_type == CUDA_R_16F && c_type == a_type);
      return a_type;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      require_support(a_type == CUDA_R_8I && (c_type == CUDA_R_32I || c_type == a_type));
      return c_type == a_type ? CUDA_R_32F : CUDA_R_32I;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
      require_support(real_type(a_type) == CUDA_R_64F && c_type == a_type);
      return a_type;
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32: {
      const char* const override = std::getenv("NVIDIA_TF32_OVERRIDE");
      allows_tf32 = override == nullptr || std::string_view(override) != "0";
      [[fallthrough]];
    }
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
      if (real_type(a_type) == CUDA_R_32F && c_type == a_type) return a_type;
      require_support((is_half(a_type) && c_type == a_type) ||
                      ((is_half(a_type) || a_type == CUDA_R_8I) && c_type == CUDA_R_32F));
      return CUDA_R_32F;
    default: throw BlasFailure{CUBLAS_STATUS_NOT_SUPPORTED};
  }
}

void Problem::transpose() {
  std::swap(product.a, product.b);
  std::swap(a_type, b_type);
  if (unfolded != Unfolded::None) unfolded = unfolded == Unfolded::A ? Unfolded::B : Unfolded::A;
  std::swap(product.m, product.n);
  product.c = transposed(product.c);
  product.d = transposed(product.d);
}

}  // namespace warpsim::libraries
