// How the calls of cuBLAS and cuBLASLt fail.
#pragma once

#include <cublas_v2.h>

#include "frontend/libraries/launch.hpp"

namespace warpsim::libraries {

struct BlasFailure {
  cublasStatus_t status;
};

inline void require(bool condition, cublasStatus_t otherwise = CUBLAS_STATUS_INVALID_VALUE) {
  if (!condition) throw BlasFailure{otherwise};
}

inline void require_support(bool condition) { require(condition, CUBLAS_STATUS_NOT_SUPPORTED); }

/// What a pointer argument that must not be null points at.
template <class T>
T& deref(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Runs the body of a call. An error of the runtime becomes `runtime_status`.
template <class Body>
cublasStatus_t blas_call(Body body, cublasStatus_t runtime_status = CUBLAS_STATUS_EXECUTION_FAILED) {
  try {
    body();
    return CUBLAS_STATUS_SUCCESS;
  } catch (const BlasFailure& failure) {
    return failure.status;
  } catch (const RuntimeFailure& failure) {
    return failure.code == cudaErrorMemoryAllocation ? CUBLAS_STATUS_ALLOC_FAILED : runtime_status;
  }
}

template <class Body>
cublasStatus_t blas_call(const void* handle, Body body) {
  return handle == nullptr ? CUBLAS_STATUS_NOT_INITIALIZED : blas_call(body);
}

}  // namespace warpsim::libraries
