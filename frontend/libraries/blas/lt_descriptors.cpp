#include "frontend/libraries/blas/lt_descriptors.hpp"

#include <cstring>
#include <span>

using namespace warpsim::libraries;

namespace {

using Field = std::span<std::byte>;

template <class T>
Field bytes_in(T& member) {
  return std::as_writable_bytes(std::span(&member, 1));
}

Field field(LtLayout& layout, cublasLtMatrixLayoutAttribute_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE: return bytes_in(layout.type);
    case CUBLASLT_MATRIX_LAYOUT_ORDER: return bytes_in(layout.order);
    case CUBLASLT_MATRIX_LAYOUT_ROWS: return bytes_in(layout.rows);
    case CUBLASLT_MATRIX_LAYOUT_COLS: return bytes_in(layout.columns);
    case CUBLASLT_MATRIX_LAYOUT_LD: return bytes_in(layout.leading);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return bytes_in(layout.batches);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: return bytes_in(layout.batch_stride);
    case CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET: return bytes_in(layout.plane_offset);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_MODE: return bytes_in(layout.batch_mode);
  }
  throw BlasFailure{CUBLAS_STATUS_INVALID_VALUE};
}

Field field(LtOperation& operation, cublasLtMatmulDescAttributes_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE: return bytes_in(operation.arithmetic);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE: return bytes_in(operation.scale_type);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE: return bytes_in(operation.pointer_mode);
    case CUBLASLT_MATMUL_DESC_TRANSA: return bytes_in(operation.op_a);
    case CUBLASLT_MATMUL_DESC_TRANSB: return bytes_in(operation.op_b);
    case CUBLASLT_MATMUL_DESC_TRANSC: return bytes_in(operation.op_c);
    case CUBLASLT_MATMUL_DESC_FILL_MODE: return bytes_in(operation.fill_mode);
    case CUBLASLT_MATMUL_DESC_EPILOGUE: return bytes_in(operation.epilogue);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER: return bytes_in(operation.bias);
    case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE: return bytes_in(operation.bias_batch_stride);
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE: return bytes_in(operation.bias_type);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER: return bytes_in(operation.auxiliary);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD: return bytes_in(operation.auxiliary_leading);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE: return bytes_in(operation.auxiliary_batch_stride);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE: return bytes_in(operation.auxiliary_type);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER: return bytes_in(operation.auxiliary_scale);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER: return bytes_in(operation.auxiliary_maximum);
    case CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE: return bytes_in(operation.alpha_batch_stride);
    case CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET: return bytes_in(operation.sm_target);
    case CUBLASLT_MATMUL_DESC_A_SCALE_POINTER: return bytes_in(operation.a_scale);
    case CUBLASLT_MATMUL_DESC_B_SCALE_POINTER: return bytes_in(operation.b_scale);
    case CUBLASLT_MATMUL_DESC_C_SCALE_POINTER: return bytes_in(operation.c_scale);
    case CUBLASLT_MATMUL_DESC_D_SCALE_POINTER: return bytes_in(operation.d_scale);
    case CUBLASLT_MATMUL_DESC_A_SCALE_MODE: return bytes_in(operation.a_scale_mode);
    case CUBLASLT_MATMUL_DESC_B_SCALE_MODE: return bytes_in(operation.b_scale_mode);
    case CUBLASLT_MATMUL_DESC_C_SCALE_MODE: return bytes_in(operation.c_scale_mode);
    case CUBLASLT_MATMUL_DESC_D_SCALE_MODE: return bytes_in(operation.d_scale_mode);
    case CUBLASLT_MATMUL_DESC_AMAX_D_POINTER: return bytes_in(operation.d_maximum);
    case CUBLASLT_MATMUL_DESC_FAST_ACCUM: return bytes_in(operation.fast_accumulation);
  }
  constexpr unsigned kLastDocumented = 38;
  require(static_cast<unsigned>(attribute) <= kLastDocumented);
  refuse("attribute " + std::to_string(attribute) + " of a cublasLtMatmulDesc_t");
}

Field field(LtPreference& preference, cublasLtMatmulPreferenceAttributes_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATMUL_PREF_SEARCH_MODE: return bytes_in(preference.search_mode);
    case CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES: return bytes_in(preference.workspace_bytes);
    case CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK: return bytes_in(preference.reduction_schemes);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES: return bytes_in(preference.a_alignment);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES: return bytes_in(preference.b_alignment);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES: return bytes_in(preference.c_alignment);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES: return bytes_in(preference.d_alignment);
    case CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT: return bytes_in(preference.waves);
    case CUBLASLT_MATMUL_PREF_IMPL_MASK: return bytes_in(preference.implementations);
  }
  throw BlasFailure{CUBLAS_STATUS_INVALID_VALUE};
}

template <class Opaque, class Contents>
cublasStatus_t initialise(Opaque* descriptor, std::size_t bytes, const Contents& first) {
  return blas_call([&] {
    require(bytes >= sizeof(Contents), CUBLAS_STATUS_ALLOC_FAILED);
    contents(descriptor) = first;
  });
}

template <class Opaque, class Contents>
cublasStatus_t create(Opaque** descriptor, const Contents& first) {
  return blas_call([&] {
    Opaque*& made = deref(descriptor);
    made = new Opaque;
    contents(made) = first;
  });
}

void set(Field field, const void* value, std::size_t bytes) {
  require(value != nullptr && bytes == field.size());
  std::memcpy(field.data(), value, bytes);
}

/// With no room, it asks for the size.
void get(Field field, void* value, std::size_t bytes, std::size_t* written) {
  require(bytes == 0 ? written != nullptr : value != nullptr && bytes == field.size());
  if (bytes != 0) std::memcpy(value, field.data(), bytes);
  if (written != nullptr) *written = field.size();
}

}  // namespace

#define DESCRIPTOR(name, Attribute)                                                                      \
  cublasStatus_t name##Destroy(name##_t descriptor) {                                                    \
    return blas_call([&] { delete descriptor; });                                                        \
  }                                                                                                      \
  cublasStatus_t name##SetAttribute(name##_t descriptor, Attribute attribute, const void* value,         \
                                    size_t bytes) {                                                      \
    return blas_call([&] { set(field(contents(descriptor), attribute), value, bytes); });                \
  }                                                                                                      \
  cublasStatus_t name##GetAttribute(name##_t descriptor, Attribute attribute, void* value, size_t bytes, \
                                    size_t* written) {                                                   \
    return blas_call([&] { get(field(contents(descriptor), attribute), value, bytes, written); });       \
  }

DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)
DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)
DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t)

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t leading) {
  return create(layout, LtLayout{type, rows, columns, leading});
}

cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout, size_t bytes,
                                                 cudaDataType type, uint64_t rows, uint64_t columns,
                                                 int64_t leading) {
  return initialise(layout, bytes, LtLayout{type, rows, columns, leading});
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* operation, cublasComputeType_t arithmetic,
                                        cudaDataType scale_type) {
  return create(operation, LtOperation{arithmetic, scale_type});
}

cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t operation, size_t bytes,
                                               cublasComputeType_t arithmetic, cudaDataType scale_type) {
  return initialise(operation, bytes, LtOperation{arithmetic, scale_type});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create(preference, LtPreference{});
}

cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t preference, size_t bytes) {
  return initialise(preference, bytes, LtPreference{});
}
