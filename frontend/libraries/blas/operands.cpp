#include "frontend/libraries/blas/operands.hpp"

#include <algorithm>
#include <cstring>

namespace warpsim::libraries {
namespace {

struct TypeFacts {
  cudaDataType type;
  const char* name;
  int bytes;
};

const TypeFacts& facts_of(cudaDataType type) {
  static constexpr TypeFacts kTypes[] = {
      {CUDA_R_16F, "f16", 2}, {CUDA_R_16BF, "bf16", 2},    {CUDA_R_32F, "f32", 4},
      {CUDA_R_64F, "f64", 8}, {CUDA_C_32F, "c32", 8},      {CUDA_C_64F, "c64", 16},
      {CUDA_R_8I, "s8", 1},   {CUDA_R_8F_E4M3, "e4m3", 1}, {CUDA_R_32I, "s32", 4},
      {CUDA_R_64I, "s64", 8}, {CUDA_R_8F_E5M2, "e5m2", 1}};
  if (type == CUDA_C_8I || type == CUDA_C_16F) refuse("cuBLAS on complex numbers with parts of 8 or 16 bits");
  const auto* const found = std::ranges::find(kTypes, type, &TypeFacts::type);
  require_support(found != std::end(kTypes));
  return *found;
}

}  // namespace

std::string name_of(cudaDataType type) { return facts_of(type).name; }
int bytes_of(cudaDataType type) { return facts_of(type).bytes; }

Scalar scalar(const void* value, cudaDataType type, bool is_on_device) {
  require(value != nullptr);
  if (is_on_device) return {.pointer = value};
  Scalar copy;
  std::memcpy(copy.bits, value, bytes_of(type));
  return copy;
}

Scalar one(cudaDataType type) {
  const std::uint16_t half = 0x3c00;
  const int whole = 1;
  const float single = 1;
  const double twice = 1;
  switch (real_type(type)) {
    case CUDA_R_16F: return scalar(&half, CUDA_R_16F, false);
    case CUDA_R_32I: return scalar(&whole, CUDA_R_32I, false);
    case CUDA_R_64F: return scalar(&twice, CUDA_R_64F, false);
    default: return scalar(&single, CUDA_R_32F, false);
  }
}

bool is_zero(const Scalar& scalar) {
  return scalar.pointer == nullptr && (scalar.bits[0] | scalar.bits[1]) == 0;
}

View view_of(const Matrix& matrix, cublasOperation_t operation, Index rows, Index columns) {
  require(rows >= 0 && columns >= 0 && static_cast<unsigned>(operation) <= CUBLAS_OP_C);
  require(matrix.leading >= std::max<Index>(1, operation == CUBLAS_OP_N ? rows : columns));
  const View stored{.data = matrix.data,
                    .column_stride = matrix.leading,
                    .batch_stride = matrix.batch_stride,
                    .is_array = matrix.is_array,
                    .is_conjugate = operation == CUBLAS_OP_C};
  return operation == CUBLAS_OP_N ? stored : transposed(stored);
}

View vector_view(const Matrix& vector, Index length) {
  return {.data = vector.data,
          .first = vector.leading < 0 ? (1 - length) * vector.leading : 0,
          .row_stride = vector.leading,
          .batch_stride = vector.batch_stride,
          .is_array = vector.is_array};
}

}  // namespace warpsim::libraries
