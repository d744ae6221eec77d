// Copies of vectors and matrices between the host and the device.
#include <optional>

#include "frontend/libraries/blas/status.hpp"

using namespace warpsim::libraries;

namespace {

cublasStatus_t copy_matrix(Index rows, Index columns, Index bytes, const void* source, Index source_leading,
                           void* target, Index target_leading, std::optional<cudaStream_t> stream = {}) {
  return blas_call(
      [&] {
        require(rows >= 0 && columns >= 0 && bytes > 0 && source_leading > 0 && target_leading > 0);
        if (rows == 0 || columns == 0) return;
        if (columns == 1 || (source_leading == rows && target_leading == rows)) {
          const std::size_t total = rows * columns * bytes;
          return check(stream ? cudaMemcpyAsync(target, source, total, cudaMemcpyDefault, *stream)
                              : cudaMemcpy(target, source, total, cudaMemcpyDefault));
        }
        const std::size_t to = target_leading * bytes, from = source_leading * bytes, width = rows * bytes;
        check(stream ? cudaMemcpy2DAsync(target, to, source, from, width, columns, cudaMemcpyDefault, *stream)
                     : cudaMemcpy2D(target, to, source, from, width, columns, cudaMemcpyDefault));
      },
      CUBLAS_STATUS_MAPPING_ERROR);
}

}  // namespace

#define COPIES(Way, I, W)                                                                             \
  cublasStatus_t cublas##Way##Vector##W(I n, I bytes, const void* x, I incx, void* y, I incy) {       \
    return copy_matrix(1, n, bytes, x, incx, y, incy);                                                \
  }                                                                                                   \
  cublasStatus_t cublas##Way##VectorAsync##W(I n, I bytes, const void* x, I incx, void* y, I incy,    \
                                             cudaStream_t stream) {                                   \
    return copy_matrix(1, n, bytes, x, incx, y, incy, stream);                                        \
  }                                                                                                   \
  cublasStatus_t cublas##Way##Matrix##W(I m, I n, I bytes, const void* a, I lda, void* b, I ldb) {    \
    return copy_matrix(m, n, bytes, a, lda, b, ldb);                                                  \
  }                                                                                                   \
  cublasStatus_t cublas##Way##MatrixAsync##W(I m, I n, I bytes, const void* a, I lda, void* b, I ldb, \
                                             cudaStream_t stream) {                                   \
    return copy_matrix(m, n, bytes, a, lda, b, ldb, stream);                                          \
  }

COPIES(Set, int, )
COPIES(Get, int, )
COPIES(Set, int64_t, _64)
COPIES(Get, int64_t, _64)
