// What cuBLASLt's opaque descriptors hold. Each member has the size that its attribute is documented to have.
#pragma once

#include <cublasLt.h>

#include <cstdint>

#include "frontend/libraries/blas/status.hpp"

namespace warpsim::libraries {

struct LtLayout {
  cudaDataType type;
  std::uint64_t rows, columns;
  std::int64_t leading, batch_stride = 0, plane_offset = 0;
  cublasLtOrder_t order = CUBLASLT_ORDER_COL;
  std::int32_t batches = 1;
  cublasLtBatchMode_t batch_mode = CUBLASLT_BATCH_MODE_STRIDED;
};

struct LtOperation {
  static constexpr std::int32_t kDefaultType = -1;

  cublasComputeType_t arithmetic;
  cudaDataType scale_type;
  cublasLtPointerMode_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t op_a = CUBLAS_OP_N, op_b = CUBLAS_OP_N, op_c = CUBLAS_OP_N;
  cublasFillMode_t fill_mode = CUBLAS_FILL_MODE_FULL;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const void *bias = nullptr, *auxiliary = nullptr;
  std::int64_t bias_batch_stride = 0, auxiliary_leading = 0, auxiliary_batch_stride = 0,
               alpha_batch_stride = 0;
  const void *a_scale = nullptr, *b_scale = nullptr, *c_scale = nullptr, *d_scale = nullptr,
             *auxiliary_scale = nullptr;
  float *d_maximum = nullptr, *auxiliary_maximum = nullptr;
  std::int32_t sm_target = 0, bias_type = kDefaultType, auxiliary_type = kDefaultType;
  std::int32_t a_scale_mode = 0, b_scale_mode = 0, c_scale_mode = 0, d_scale_mode = 0;
  std::int8_t fast_accumulation = 0;
};

struct LtPreference {
  std::uint64_t workspace_bytes = 0, implementations = ~std::uint64_t{0};
  std::uint32_t search_mode = 0, reduction_schemes = CUBLASLT_REDUCTION_SCHEME_MASK;
  std::uint32_t a_alignment = 256, b_alignment = 256, c_alignment = 256, d_alignment = 256;
  float waves = 0;
};

template <class Contents, class Opaque>
Contents& contents_of(Opaque* descriptor) {
  static_assert(sizeof(Contents) <= sizeof(Opaque));
  return reinterpret_cast<Contents&>(deref(descriptor));
}

inline LtLayout& contents(cublasLtMatrixLayout_t layout) { return contents_of<LtLayout>(layout); }
inline LtOperation& contents(cublasLtMatmulDesc_t operation) { return contents_of<LtOperation>(operation); }
inline LtPreference& contents(cublasLtMatmulPreference_t preference) {
  return contents_of<LtPreference>(preference);
}

}  // namespace warpsim::libraries
