// Handles and their modes.
#include "frontend/libraries/blas/handle.hpp"

#include <memory>
#include <tuple>

using namespace warpsim::libraries;

namespace {
constexpr std::size_t kOwnWorkspaceBytes = 16 << 20;
}

std::byte* cublasContext::own_workspace() {
  const std::scoped_lock lock(mutex_);
  return static_cast<std::byte*>(
      own_workspaces_.try_emplace(stream, kOwnWorkspaceBytes).first->second.data());
}

Resources cublasContext::resources() {
  return {stream, sm_target, workspace ? workspace->size() : kOwnWorkspaceBytes,
          [this] { return workspace ? workspace->data() : own_workspace(); }};
}

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return blas_call(
      [&] {
        auto made = std::make_unique<cublasContext>();
        // Now, so that the first product which needs it is no slower than the next.
        made->own_workspace();
        deref(handle) = made.get();
        std::ignore = made.release();
      },
      CUBLAS_STATUS_NOT_INITIALIZED);
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return blas_call(handle, [&] { delete handle; });
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return blas_call(handle, [&] {
    handle->stream = stream;
    handle->workspace.reset();
  });
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* memory, size_t bytes) {
  return blas_call(handle, [&] { handle->workspace = usable_workspace(memory, bytes); });
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return blas_call(handle, [&] {
    require(static_cast<unsigned>(mode) <= CUBLAS_POINTER_MODE_DEVICE);
    handle->pointer_mode = mode;
  });
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return blas_call(handle, [&] {
    require(static_cast<unsigned>(mode) <= CUBLAS_ATOMICS_ALLOWED);
    handle->atomics_mode = mode;
  });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return blas_call(handle, [&] {
    // Modes may be combined.
    require(static_cast<unsigned>(mode) < 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    handle->math_mode = mode;
  });
}

cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count) {
  return blas_call(handle, [&] {
    require(count >= 0);
    handle->sm_target = count;
  });
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return blas_call(handle, [&] { deref(stream) = handle->stream; });
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return blas_call(handle, [&] { deref(mode) = handle->pointer_mode; });
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return blas_call(handle, [&] { deref(mode) = handle->atomics_mode; });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return blas_call(handle, [&] { deref(mode) = handle->math_mode; });
}

cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count) {
  return blas_call(handle, [&] { deref(count) = handle->sm_target; });
}
