/* The part of cuBLAS's interface that warpsim's stand-in implements, for toolkits that lack NVIDIA's header.
 */
#ifndef WARPSIM_CUBLAS_V2_H
#define WARPSIM_CUBLAS_V2_H

#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>
#include <stdint.h>

#ifdef WARPSIM_BUILDS_STAND_IN
struct __half;
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 130100
/* Programs test these to learn whether cuBLAS is included. */
#define CUBLAS_API_H_
#define CUBLAS_V2_H_

/* clang-format off */
typedef enum {
  CUBLAS_STATUS_SUCCESS = 0, CUBLAS_STATUS_NOT_INITIALIZED = 1, CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH = 8, CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_CONJG } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum {
  CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_FP32_EMULATED_BF16X9_MATH, CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH = 8,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;
typedef enum {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9, CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT
} cublasComputeType_t;

#define WARPSIM_ALGO(n) CUBLAS_GEMM_ALGO##n = (n), CUBLAS_GEMM_ALGO##n##_TENSOR_OP = 100 + (n)
typedef enum {
  CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUBLAS_GEMM_AUTOTUNE = 999,
  WARPSIM_ALGO(0), WARPSIM_ALGO(1), WARPSIM_ALGO(2), WARPSIM_ALGO(3), WARPSIM_ALGO(4), WARPSIM_ALGO(5),
  WARPSIM_ALGO(6), WARPSIM_ALGO(7), WARPSIM_ALGO(8), WARPSIM_ALGO(9), WARPSIM_ALGO(10), WARPSIM_ALGO(11),
  WARPSIM_ALGO(12), WARPSIM_ALGO(13), WARPSIM_ALGO(14), WARPSIM_ALGO(15), CUBLAS_GEMM_ALGO16 = 16,
  CUBLAS_GEMM_ALGO17, CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19, CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21,
  CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23
} cublasGemmAlgo_t;
/* clang-format on */

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext* cublasHandle_t;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Where a symbol ends in _v2, its plain name belongs to the legacy interface. */
#define WARPSIM_V2(name, suffix, parameters)                           \
  cublasStatus_t name##suffix parameters __asm__(#name "_v2" #suffix); \
  cublasStatus_t name##_v2##suffix parameters;

WARPSIM_V2(cublasCreate, , (cublasHandle_t*))
WARPSIM_V2(cublasDestroy, , (cublasHandle_t))
WARPSIM_V2(cublasGetVersion, , (cublasHandle_t, int*))
WARPSIM_V2(cublasSetWorkspace, , (cublasHandle_t, void*, size_t))
WARPSIM_V2(cublasSetStream, , (cublasHandle_t, cudaStream_t))
WARPSIM_V2(cublasGetStream, , (cublasHandle_t, cudaStream_t*))
WARPSIM_V2(cublasSetPointerMode, , (cublasHandle_t, cublasPointerMode_t))
WARPSIM_V2(cublasGetPointerMode, , (cublasHandle_t, cublasPointerMode_t*))
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t, cublasAtomicsMode_t);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t, cublasAtomicsMode_t*);
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t);
cublasStatus_t cublasGetMathMode(cublasHandle_t, cublasMath_t*);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t, int);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t, int*);
cublasStatus_t cublasGetProperty(libraryPropertyType, int*);
size_t cublasGetCudartVersion(void);
const char* cublasGetStatusName(cublasStatus_t);
const char* cublasGetStatusString(cublasStatus_t);

/* In these, I is the type of sizes: int, or int64_t where the suffix W is _64. T is the type of elements, L
   its letter, and R the real type that goes with it. */

#define WARPSIM_CUBLAS_COPIES(Async, I, W, ...)                                               \
  cublasStatus_t cublasSetVector##Async##W(I, I, const void*, I, void*, I, ##__VA_ARGS__);    \
  cublasStatus_t cublasGetVector##Async##W(I, I, const void*, I, void*, I, ##__VA_ARGS__);    \
  cublasStatus_t cublasSetMatrix##Async##W(I, I, I, const void*, I, void*, I, ##__VA_ARGS__); \
  cublasStatus_t cublasGetMatrix##Async##W(I, I, I, const void*, I, void*, I, ##__VA_ARGS__);

#define WARPSIM_GEMM(I, T) cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const T*
#define WARPSIM_GEMV(I, T) cublasHandle_t, cublasOperation_t, I, I, const T*

#define WARPSIM_CUBLAS_BATCHED_GEMM(name, T, I, W)                                                           \
  cublasStatus_t name##Batched##W(WARPSIM_GEMM(I, T), const T* const*, I, const T* const*, I, const T*,      \
                                  T* const*, I, I);                                                          \
  cublasStatus_t name##StridedBatched##W(WARPSIM_GEMM(I, T), const T*, I, long long, const T*, I, long long, \
                                         const T*, T*, I, long long, I);

#define WARPSIM_CUBLAS_TYPED(L, T, I, W)                                                                   \
  WARPSIM_V2(cublas##L##scal, W, (cublasHandle_t, I, const T*, T*, I))                                     \
  WARPSIM_V2(cublas##L##axpy, W, (cublasHandle_t, I, const T*, const T*, I, T*, I))                        \
  WARPSIM_V2(cublas##L##copy, W, (cublasHandle_t, I, const T*, I, T*, I))                                  \
  WARPSIM_V2(cublas##L##swap, W, (cublasHandle_t, I, T*, I, T*, I))                                        \
  WARPSIM_V2(cublas##L##gemv, W, (WARPSIM_GEMV(I, T), const T*, I, const T*, I, const T*, T*, I))          \
  WARPSIM_V2(cublas##L##gemm, W, (WARPSIM_GEMM(I, T), const T*, I, const T*, I, const T*, T*, I))          \
  WARPSIM_CUBLAS_BATCHED_GEMM(cublas##L##gemm, T, I, W)                                                    \
  cublasStatus_t cublas##L##gemvBatched##W(WARPSIM_GEMV(I, T), const T* const*, I, const T* const*, I,     \
                                           const T*, T* const*, I, I);                                     \
  cublasStatus_t cublas##L##gemvStridedBatched##W(WARPSIM_GEMV(I, T), const T*, I, long long, const T*, I, \
                                                  long long, const T*, T*, I, long long, I);               \
  cublasStatus_t cublas##L##geam##W(cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, const T*,  \
                                    const T*, I, const T*, const T*, I, T*, I);                            \
  cublasStatus_t cublas##L##dgmm##W(cublasHandle_t, cublasSideMode_t, I, I, const T*, I, const T*, I, T*, I);

#define WARPSIM_CUBLAS_MEASURES(L, l, RL, T, R, I, W)                   \
  WARPSIM_V2(cublas##RL##nrm2, W, (cublasHandle_t, I, const T*, I, R*)) \
  WARPSIM_V2(cublas##RL##asum, W, (cublasHandle_t, I, const T*, I, R*)) \
  WARPSIM_V2(cublasI##l##amax, W, (cublasHandle_t, I, const T*, I, I*)) \
  WARPSIM_V2(cublasI##l##amin, W, (cublasHandle_t, I, const T*, I, I*)) \
  WARPSIM_V2(cublas##L##rot, W, (cublasHandle_t, I, T*, I, T*, I, const R*, const T*))

/* `c` is empty for real numbers, and u or c for complex ones. */
#define WARPSIM_CUBLAS_PAIRS(L, c, T, I, W)                                           \
  WARPSIM_V2(cublas##L##dot##c, W, (cublasHandle_t, I, const T*, I, const T*, I, T*)) \
  WARPSIM_V2(cublas##L##ger##c, W, (cublasHandle_t, I, I, const T*, const T*, I, const T*, I, T*, I))

#define WARPSIM_CUBLAS_COMPLEX(L, r, T, R, I, W)                                          \
  WARPSIM_CUBLAS_PAIRS(L, u, T, I, W)                                                     \
  WARPSIM_CUBLAS_PAIRS(L, c, T, I, W)                                                     \
  WARPSIM_V2(cublas##L##r##scal, W, (cublasHandle_t, I, const R*, T*, I))                 \
  WARPSIM_V2(cublas##L##r##rot, W, (cublasHandle_t, I, T*, I, T*, I, const R*, const R*)) \
  cublasStatus_t cublas##L##gemm3m##W(WARPSIM_GEMM(I, T), const T*, I, const T*, I, const T*, T*, I);

#define WARPSIM_CUBLAS_GEMM_EX(name, T, I, W)                                                            \
  cublasStatus_t name##W(WARPSIM_GEMM(I, T), const void*, cudaDataType, I, const void*, cudaDataType, I, \
                         const T*, void*, cudaDataType, I);

#define WARPSIM_CUBLAS_UNTYPED(I, W)                                                                         \
  cublasStatus_t cublasScalEx##W(cublasHandle_t, I, const void*, cudaDataType, void*, cudaDataType, I,       \
                                 cudaDataType);                                                              \
  cublasStatus_t cublasAxpyEx##W(cublasHandle_t, I, const void*, cudaDataType, const void*, cudaDataType, I, \
                                 void*, cudaDataType, I, cudaDataType);                                      \
  cublasStatus_t cublasRotEx##W(cublasHandle_t, I, void*, cudaDataType, I, void*, cudaDataType, I,           \
                                const void*, const void*, cudaDataType, cudaDataType);                       \
  cublasStatus_t cublasNrm2Ex##W(cublasHandle_t, I, const void*, cudaDataType, I, void*, cudaDataType,       \
                                 cudaDataType);                                                              \
  cublasStatus_t cublasDotEx##W(cublasHandle_t, I, const void*, cudaDataType, I, const void*, cudaDataType,  \
                                I, void*, cudaDataType, cudaDataType);                                       \
  cublasStatus_t cublasDotcEx##W(cublasHandle_t, I, const void*, cudaDataType, I, const void*, cudaDataType, \
                                 I, void*, cudaDataType, cudaDataType);                                      \
  cublasStatus_t cublasGemmEx##W(WARPSIM_GEMM(I, void), const void*, cudaDataType, I, const void*,           \
                                 cudaDataType, I, const void*, void*, cudaDataType, I, cublasComputeType_t,  \
                                 cublasGemmAlgo_t);                                                          \
  cublasStatus_t cublasGemmBatchedEx##W(WARPSIM_GEMM(I, void), const void* const*, cudaDataType, I,          \
                                        const void* const*, cudaDataType, I, const void*, void* const*,      \
                                        cudaDataType, I, I, cublasComputeType_t, cublasGemmAlgo_t);          \
  cublasStatus_t cublasGemmStridedBatchedEx##W(                                                              \
      WARPSIM_GEMM(I, void), const void*, cudaDataType, I, long long, const void*, cudaDataType, I,          \
      long long, const void*, void*, cudaDataType, I, long long, I, cublasComputeType_t, cublasGemmAlgo_t);

#define WARPSIM_CUBLAS(I, W)                                       \
  WARPSIM_CUBLAS_COPIES(, I, W)                                    \
  WARPSIM_CUBLAS_COPIES(Async, I, W, cudaStream_t)                 \
  WARPSIM_CUBLAS_TYPED(S, float, I, W)                             \
  WARPSIM_CUBLAS_TYPED(D, double, I, W)                            \
  WARPSIM_CUBLAS_TYPED(C, cuComplex, I, W)                         \
  WARPSIM_CUBLAS_TYPED(Z, cuDoubleComplex, I, W)                   \
  WARPSIM_CUBLAS_MEASURES(S, s, S, float, float, I, W)             \
  WARPSIM_CUBLAS_MEASURES(D, d, D, double, double, I, W)           \
  WARPSIM_CUBLAS_MEASURES(C, c, Sc, cuComplex, float, I, W)        \
  WARPSIM_CUBLAS_MEASURES(Z, z, Dz, cuDoubleComplex, double, I, W) \
  WARPSIM_CUBLAS_PAIRS(S, , float, I, W)                           \
  WARPSIM_CUBLAS_PAIRS(D, , double, I, W)                          \
  WARPSIM_CUBLAS_COMPLEX(C, s, cuComplex, float, I, W)             \
  WARPSIM_CUBLAS_COMPLEX(Z, d, cuDoubleComplex, double, I, W)      \
  WARPSIM_CUBLAS_BATCHED_GEMM(cublasCgemm3m, cuComplex, I, W)      \
  WARPSIM_CUBLAS_GEMM_EX(cublasSgemmEx, float, I, W)               \
  WARPSIM_CUBLAS_GEMM_EX(cublasCgemmEx, cuComplex, I, W)           \
  WARPSIM_CUBLAS_UNTYPED(I, W)

WARPSIM_CUBLAS(int, )
WARPSIM_CUBLAS(int64_t, _64)

#ifdef __cplusplus
#define WARPSIM_CUBLAS_HALF(I, W)                                                                           \
  cublasStatus_t cublasHgemm##W(WARPSIM_GEMM(I, __half), const __half*, I, const __half*, I, const __half*, \
                                __half*, I);                                                                \
  WARPSIM_CUBLAS_BATCHED_GEMM(cublasHgemm, __half, I, W)
WARPSIM_CUBLAS_HALF(int, )
WARPSIM_CUBLAS_HALF(int64_t, _64)
#endif

#pragma GCC visibility pop
#ifdef __cplusplus
}

/* Before CUDA 11, a data type named the arithmetic. */
static inline cublasComputeType_t warpsim_compute_type(cudaDataType type) {
  return type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
         : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                                                    : CUBLAS_COMPUTE_32F;
}
static inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a,
                                          cublasOperation_t op_b, int m, int n, int k, const void* alpha,
                                          const void* a, cudaDataType a_type, int lda, const void* b,
                                          cudaDataType b_type, int ldb, const void* beta, void* c,
                                          cudaDataType c_type, int ldc, cudaDataType arithmetic,
                                          cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type,
                      ldc, warpsim_compute_type(arithmetic), algorithm);
}
static inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t op_a,
                                                 cublasOperation_t op_b, int m, int n, int k,
                                                 const void* alpha, const void* const* a, cudaDataType a_type,
                                                 int lda, const void* const* b, cudaDataType b_type, int ldb,
                                                 const void* beta, void* const* c, cudaDataType c_type,
                                                 int ldc, int count, cudaDataType arithmetic,
                                                 cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                             c_type, ldc, count, warpsim_compute_type(arithmetic), algorithm);
}
static inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
    const void* alpha, const void* a, cudaDataType a_type, int lda, long long a_stride, const void* b,
    cudaDataType b_type, int ldb, long long b_stride, const void* beta, void* c, cudaDataType c_type, int ldc,
    long long c_stride, int count, cudaDataType arithmetic, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, a_stride, b, b_type,
                                    ldb, b_stride, beta, c, c_type, ldc, c_stride, count,
                                    warpsim_compute_type(arithmetic), algorithm);
}
#endif

#endif
