// The types, factors and matrices that calls are given, in the kernels' terms.
#pragma once

#include <string>

#include "frontend/libraries/blas/status.hpp"

namespace warpsim::libraries {

/// The kernels' name for a type. This and `bytes_of` fail for a type that they lack.
std::string name_of(cudaDataType type);
int bytes_of(cudaDataType type);

inline bool is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }
inline bool is_half(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }
inline bool is_fp8(cudaDataType type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }
inline cudaDataType real_type(cudaDataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

/// Of the elements of the calls with that letter.
inline constexpr cudaDataType kTypeH = CUDA_R_16F, kTypeS = CUDA_R_32F, kTypeD = CUDA_R_64F,
                              kTypeC = CUDA_C_32F, kTypeZ = CUDA_C_64F;

Scalar scalar(const void* value, cudaDataType type, bool is_on_device);
Scalar one(cudaDataType type);
/// False if it is on the device.
bool is_zero(const Scalar& scalar);

/// A matrix as a call names it.
struct Matrix {
  const void* data;
  cudaDataType type;
  Index leading, batch_stride = 0;
  bool is_array = false;
};

/// `operation` of a matrix that lies by columns, which must then have that size.
View view_of(const Matrix& matrix, cublasOperation_t operation, Index rows, Index columns);
/// As a column. One with a negative step starts at its end.
View vector_view(const Matrix& vector, Index length);

inline View transposed(View view) {
  std::swap(view.row_stride, view.column_stride);
  return view;
}

}  // namespace warpsim::libraries
