// A matrix product, whichever call has asked for it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "frontend/libraries/blas/operands.hpp"

namespace warpsim::libraries {

/// The operand that stands for a convolution's images, by `product.windows`.
enum class Unfolded { None, A, B };

struct Problem {
  Product product;
  cudaDataType a_type, b_type, c_type, d_type, scale_type;
  bool allows_tf32 = false;
  bool fuses = false;  // whether `product.fusion` and these count
  Activation activation = Activation::None;
  cudaDataType bias_type = CUDA_R_32F, auxiliary_type = CUDA_R_32F;
  Unfolded unfolded = Unfolded::None;
  std::string_view library = "blas";  // how its kernels' names start

  cudaDataType sum_type() const {
    return a_type == CUDA_R_8I ? CUDA_R_32I : bytes_of(a_type) <= 2 ? CUDA_R_32F : a_type;
  }
  bool is_empty() const { return product.m == 0 || product.n == 0 || product.batches == 0; }

  void set_size(Index m, Index n, Index k, Index batches);
  /// Fails unless cuBLAS has such a product of the matrices' types. Returns the usual type of its factors.
  cudaDataType set_arithmetic(cublasComputeType_t arithmetic);
  /// Makes it the product that gives the transpose of D. Nothing may be fused.
  void transpose();
};

/// What a call may use.
struct Resources {
  cudaStream_t stream = nullptr;
  int sm_target = 0;  // 0 for all
  std::size_t workspace_bytes = 0;
  std::function<void*()> workspace;
};

/// Empty if it is not aligned for vectors.
inline std::span<std::byte> usable_workspace(void* memory, std::size_t bytes) {
  const bool is_usable = memory != nullptr && reinterpret_cast<std::uintptr_t>(memory) % 16 == 0;
  return {static_cast<std::byte*>(memory), is_usable ? bytes : 0};
}

/// Whether the rows of A or B, as a Product has them, are contiguous.
inline bool lies_along_k(const View& view) { return view.column_stride == 1; }

/// How far the filter's last place lies beyond the image's last pixel, by its first tap.
inline int last_corner(const Sliding& side) {
  return (side.places - 1) * side.stride - side.padding - (side.size - 1);
}

}  // namespace warpsim::libraries
