// cuBLAS's GEMM and GEMV calls.
#include "frontend/libraries/blas/handle.hpp"
#include "frontend/libraries/blas/multiply.hpp"

using namespace warpsim::libraries;

namespace {

constexpr cublasComputeType_t arithmetic_for(cudaDataType type) {
  return type == kTypeH                     ? CUBLAS_COMPUTE_16F
         : type == kTypeD || type == kTypeZ ? CUBLAS_COMPUTE_64F
                                            : CUBLAS_COMPUTE_32F;
}

/// Two of the handle's math modes let FP32 products use Tensor Cores.
cublasComputeType_t in_mode(const cublasContext& handle, cublasComputeType_t arithmetic) {
  const unsigned mode = handle.math_mode % CUBLAS_FP32_EMULATED_BF16X9_MATH;
  const bool is_fast = mode == CUBLAS_TENSOR_OP_MATH || mode == CUBLAS_TF32_TENSOR_OP_MATH;
  return arithmetic == CUBLAS_COMPUTE_32F && is_fast ? CUBLAS_COMPUTE_32F_FAST_TF32 : arithmetic;
}

void run_product(cublasContext& handle, Problem& problem, cublasComputeType_t arithmetic, const void* alpha,
                 const void* beta) {
  problem.scale_type = problem.set_arithmetic(arithmetic);
  if (problem.is_empty()) return;
  problem.product.d = problem.product.c;
  problem.product.alpha = handle.scalar(alpha, problem.scale_type);
  problem.product.beta = handle.scalar(beta, problem.scale_type);
  multiply(problem, handle.resources());
}

cublasStatus_t gemm(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Index m, Index n,
                    Index k, const void* alpha, const Matrix& a, const Matrix& b, const void* beta,
                    const Matrix& c, Index batches, cublasComputeType_t arithmetic) {
  return blas_call(handle, [&] {
    Problem problem{{.a = view_of(a, op_a, m, k),
                     .b = transposed(view_of(b, op_b, k, n)),
                     .c = view_of(c, CUBLAS_OP_N, m, n)},
                    a.type,
                    b.type,
                    c.type,
                    c.type};
    problem.set_size(m, n, k, batches);
    // Only cuBLASLt has these.
    require_support(!is_fp8(a.type) && c.type != CUDA_R_8I);
    run_product(*handle, problem, in_mode(*handle, arithmetic), alpha, beta);
  });
}

cublasStatus_t gemv(cublasHandle_t handle, cublasOperation_t operation, Index m, Index n, const void* alpha,
                    const Matrix& a, const Matrix& x, const void* beta, const Matrix& y, Index batches) {
  return blas_call(handle, [&] {
    if (operation != CUBLAS_OP_N) std::swap(m, n);
    Problem problem{
        {.a = view_of(a, operation, m, n), .b = transposed(vector_view(x, n)), .c = vector_view(y, m)},
        a.type,
        x.type,
        y.type,
        y.type};
    require(y.leading != 0);
    // Unlike GEMM, it leaves y alone if there is nothing to add.
    problem.set_size(m, n == 0 ? 0 : 1, n, batches);
    run_product(*handle, problem, arithmetic_for(a.type), alpha, beta);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define GEMM_START(I, T) \
  cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, I m, I n, I k, const T *alpha
#define CALL_GEMM(...) return gemm(handle, op_a, op_b, m, n, k, alpha, __VA_ARGS__)

#define GEMM(name, L, T, I)                                                                                 \
  cublasStatus_t name(GEMM_START(I, T), const T* a, I lda, const T* b, I ldb, const T* beta, T* c, I ldc) { \
    CALL_GEMM({a, kType##L, lda}, {b, kType##L, ldb}, beta, {c, kType##L, ldc}, 1,                          \
              arithmetic_for(kType##L));                                                                    \
  }

#define BATCHED_GEMM(name, L, T, I, W)                                                                      \
  cublasStatus_t name##Batched##W(GEMM_START(I, T), const T* const* a, I lda, const T* const* b, I ldb,     \
                                  const T* beta, T* const* c, I ldc, I count) {                             \
    CALL_GEMM({a, kType##L, lda, 0, true}, {b, kType##L, ldb, 0, true}, beta, {c, kType##L, ldc, 0, true},  \
              count, arithmetic_for(kType##L));                                                             \
  }                                                                                                         \
  cublasStatus_t name##StridedBatched##W(GEMM_START(I, T), const T* a, I lda, long long a_stride,           \
                                         const T* b, I ldb, long long b_stride, const T* beta, T* c, I ldc, \
                                         long long c_stride, I count) {                                     \
    CALL_GEMM({a, kType##L, lda, a_stride}, {b, kType##L, ldb, b_stride}, beta,                             \
              {c, kType##L, ldc, c_stride}, count, arithmetic_for(kType##L));                               \
  }

#define MIXED_GEMM(name, T, I)                                                                          \
  cublasStatus_t name(GEMM_START(I, T), const void* a, cudaDataType a_type, I lda, const void* b,       \
                      cudaDataType b_type, I ldb, const T* beta, void* c, cudaDataType c_type, I ldc) { \
    CALL_GEMM({a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc}, 1, CUBLAS_COMPUTE_32F);       \
  }

#define GEMV_START(I, T) cublasHandle_t handle, cublasOperation_t operation, I m, I n, const T *alpha
#define CALL_GEMV(...) return gemv(handle, operation, m, n, alpha, __VA_ARGS__)

#define TYPED_PRODUCTS(L, T, I, W)                                                                           \
  GEMM(cublas##L##gemm_v2##W, L, T, I)                                                                       \
  BATCHED_GEMM(cublas##L##gemm, L, T, I, W)                                                                  \
  cublasStatus_t cublas##L##gemv_v2##W(GEMV_START(I, T), const T* a, I lda, const T* x, I incx,              \
                                       const T* beta, T* y, I incy) {                                        \
    CALL_GEMV({a, kType##L, lda}, {x, kType##L, incx}, beta, {y, kType##L, incy}, 1);                        \
  }                                                                                                          \
  cublasStatus_t cublas##L##gemvBatched##W(GEMV_START(I, T), const T* const* a, I lda, const T* const* x,    \
                                           I incx, const T* beta, T* const* y, I incy, I count) {            \
    CALL_GEMV({a, kType##L, lda, 0, true}, {x, kType##L, incx, 0, true}, beta, {y, kType##L, incy, 0, true}, \
              count);                                                                                        \
  }                                                                                                          \
  cublasStatus_t cublas##L##gemvStridedBatched##W(GEMV_START(I, T), const T* a, I lda, long long a_stride,   \
                                                  const T* x, I incx, long long x_stride, const T* beta,     \
                                                  T* y, I incy, long long y_stride, I count) {               \
    CALL_GEMV({a, kType##L, lda, a_stride}, {x, kType##L, incx, x_stride}, beta,                             \
              {y, kType##L, incy, y_stride}, count);                                                         \
  }

#define PRODUCTS(I, W)                                                                                       \
  TYPED_PRODUCTS(S, float, I, W)                                                                             \
  TYPED_PRODUCTS(D, double, I, W)                                                                            \
  TYPED_PRODUCTS(C, cuComplex, I, W)                                                                         \
  TYPED_PRODUCTS(Z, cuDoubleComplex, I, W)                                                                   \
  GEMM(cublasHgemm##W, H, __half, I)                                                                         \
  GEMM(cublasCgemm3m##W, C, cuComplex, I)                                                                    \
  GEMM(cublasZgemm3m##W, Z, cuDoubleComplex, I)                                                              \
  BATCHED_GEMM(cublasHgemm, H, __half, I, W)                                                                 \
  BATCHED_GEMM(cublasCgemm3m, C, cuComplex, I, W)                                                            \
  MIXED_GEMM(cublasSgemmEx##W, float, I)                                                                     \
  MIXED_GEMM(cublasCgemmEx##W, cuComplex, I)                                                                 \
  cublasStatus_t cublasGemmEx##W(GEMM_START(I, void), const void* a, cudaDataType a_type, I lda,             \
                                 const void* b, cudaDataType b_type, I ldb, const void* beta, void* c,       \
                                 cudaDataType c_type, I ldc, cublasComputeType_t arithmetic,                 \
                                 cublasGemmAlgo_t) {                                                         \
    CALL_GEMM({a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc}, 1, arithmetic);                    \
  }                                                                                                          \
  cublasStatus_t cublasGemmBatchedEx##W(GEMM_START(I, void), const void* const* a, cudaDataType a_type,      \
                                        I lda, const void* const* b, cudaDataType b_type, I ldb,             \
                                        const void* beta, void* const* c, cudaDataType c_type, I ldc,        \
                                        I count, cublasComputeType_t arithmetic, cublasGemmAlgo_t) {         \
    CALL_GEMM({a, a_type, lda, 0, true}, {b, b_type, ldb, 0, true}, beta, {c, c_type, ldc, 0, true}, count,  \
              arithmetic);                                                                                   \
  }                                                                                                          \
  cublasStatus_t cublasGemmStridedBatchedEx##W(                                                              \
      GEMM_START(I, void), const void* a, cudaDataType a_type, I lda, long long a_stride, const void* b,     \
      cudaDataType b_type, I ldb, long long b_stride, const void* beta, void* c, cudaDataType c_type, I ldc, \
      long long c_stride, I count, cublasComputeType_t arithmetic, cublasGemmAlgo_t) {                       \
    CALL_GEMM({a, a_type, lda, a_stride}, {b, b_type, ldb, b_stride}, beta, {c, c_type, ldc, c_stride},      \
              count, arithmetic);                                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(bugprone-multi-level-implicit-pointer-conversion): a Matrix may be an array of pointers
PRODUCTS(int, )
PRODUCTS(int64_t, _64)
// NOLINTEND(bugprone-multi-level-implicit-pointer-conversion)
