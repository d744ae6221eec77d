// cuBLAS's calls that reduce vectors to a number.
#include <algorithm>
#include <cstring>

#include "frontend/libraries/blas/handle.hpp"

using namespace warpsim::libraries;

namespace {

void launch_reduction(cublasContext& handle, const std::string& operation, cudaDataType type,
                      cudaDataType result_type, Elements all) {
  constexpr int kThreads = 256, kEach = 4;
  // Host results pass through the start of the workspace.
  const auto parts = reinterpret_cast<std::uintptr_t>(handle.own_workspace()) + 256;
  Kernel kernel("reduction.cu", "blas_" + operation + '_' + name_of(type));
  kernel.define("OPERATION", operation)
      .define("ELEMENT", name_of(type))
      .define("RESULT", name_of(result_type));
  kernel.define("THREADS", kThreads);
  const int none = 0,
            blocks =
                static_cast<int>(std::min<Index>(divide_up(all.rows, kThreads * kEach), gpu().sm_count * 8));
  kernel.launch({blocks, kThreads}, handle.stream, {&all, &parts, &none});
  if (blocks > 1) kernel.launch({1, kThreads}, handle.stream, {&all, &parts, &blocks});
}

/// Only a dot product has a `y`.
cublasStatus_t reduce(cublasHandle_t handle, const std::string& operation, Index n, const Matrix& x,
                      void* result, cudaDataType result_type, const std::optional<Matrix>& y = {},
                      bool conjugates = false) {
  return blas_call(handle, [&] {
    require(result != nullptr);
    require_support(bytes_of(x.type) > 1 && x.type != CUDA_R_32I);
    if (y) require_support(y->type == x.type && result_type == x.type);
    if (operation == "nrm2") require_support(result_type == real_type(x.type));
    const int bytes = bytes_of(result_type);
    const bool is_on_host = !handle->has_device_pointers();
    if (n <= 0 || (!y && x.leading <= 0)) {
      if (is_on_host) std::memset(result, 0, bytes);
      if (!is_on_host) check(cudaMemsetAsync(result, 0, bytes, handle->stream));
      return;
    }
    Elements all{vector_view(x, n),
                 vector_view(y.value_or(x), n),
                 {is_on_host ? handle->own_workspace() : result},
                 {},
                 {},
                 n};
    all.x.is_conjugate = conjugates;
    launch_reduction(*handle, operation, x.type, result_type, all);
    if (!is_on_host) return;
    check(cudaMemcpyAsync(result, all.z.data, bytes, cudaMemcpyDefault, handle->stream));
    check(cudaStreamSynchronize(handle->stream));
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define MEASURE(name, operation, L, T, Result, result_type, I)                          \
  cublasStatus_t name(cublasHandle_t handle, I n, const T* x, I incx, Result* result) { \
    return reduce(handle, operation, n, {x, kType##L, incx}, result, result_type);      \
  }

#define DOT(name, L, T, conjugates, I)                                                                 \
  cublasStatus_t name(cublasHandle_t handle, I n, const T* x, I incx, const T* y, I incy, T* result) { \
    return reduce(handle, "dot", n, {x, kType##L, incx}, result, kType##L, Matrix{y, kType##L, incy},  \
                  conjugates);                                                                         \
  }

#define UNTYPED_DOT(name, conjugates, I)                                                                     \
  cublasStatus_t name(cublasHandle_t handle, I n, const void* x, cudaDataType x_type, I incx, const void* y, \
                      cudaDataType y_type, I incy, void* result, cudaDataType result_type, cudaDataType) {   \
    return reduce(handle, "dot", n, {x, x_type, incx}, result, result_type, Matrix{y, y_type, incy},         \
                  conjugates);                                                                               \
  }

#define MEASURES(L, l, RL, T, R, I, W, index_type)                         \
  MEASURE(cublas##RL##nrm2_v2##W, "nrm2", L, T, R, real_type(kType##L), I) \
  MEASURE(cublas##RL##asum_v2##W, "asum", L, T, R, real_type(kType##L), I) \
  MEASURE(cublasI##l##amax_v2##W, "iamax", L, T, I, index_type, I)         \
  MEASURE(cublasI##l##amin_v2##W, "iamin", L, T, I, index_type, I)

#define REDUCTIONS(I, W, index_type)                                                                   \
  MEASURES(S, s, S, float, float, I, W, index_type)                                                    \
  MEASURES(D, d, D, double, double, I, W, index_type)                                                  \
  MEASURES(C, c, Sc, cuComplex, float, I, W, index_type)                                               \
  MEASURES(Z, z, Dz, cuDoubleComplex, double, I, W, index_type)                                        \
  DOT(cublasSdot_v2##W, S, float, false, I)                                                            \
  DOT(cublasDdot_v2##W, D, double, false, I)                                                           \
  DOT(cublasCdotu_v2##W, C, cuComplex, false, I)                                                       \
  DOT(cublasCdotc_v2##W, C, cuComplex, true, I)                                                        \
  DOT(cublasZdotu_v2##W, Z, cuDoubleComplex, false, I)                                                 \
  DOT(cublasZdotc_v2##W, Z, cuDoubleComplex, true, I)                                                  \
  UNTYPED_DOT(cublasDotEx##W, false, I)                                                                \
  UNTYPED_DOT(cublasDotcEx##W, true, I)                                                                \
  cublasStatus_t cublasNrm2Ex##W(cublasHandle_t handle, I n, const void* x, cudaDataType type, I incx, \
                                 void* result, cudaDataType result_type, cudaDataType) {               \
    return reduce(handle, "nrm2", n, {x, type, incx}, result, result_type);                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

REDUCTIONS(int, , CUDA_R_32I)
REDUCTIONS(int64_t, _64, CUDA_R_64I)
