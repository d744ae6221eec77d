#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "frontend/libraries/blas/problem.hpp"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  int sm_target = 0;
  /// The program's own, until the stream is next set.
  std::optional<std::span<std::byte>> workspace;

  bool has_device_pointers() const { return pointer_mode == CUBLAS_POINTER_MODE_DEVICE; }
  warpsim::libraries::Scalar scalar(const void* value, cudaDataType type) const {
    return warpsim::libraries::scalar(value, type, has_device_pointers());
  }
  warpsim::libraries::Resources resources();
  /// Ours. Each stream has one, since their work may overlap.
  std::byte* own_workspace();

 private:
  std::mutex mutex_;
  std::map<cudaStream_t, warpsim::libraries::DeviceMemory> own_workspaces_;
};
