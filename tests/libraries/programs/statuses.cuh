// Calls with wrong arguments, or with nothing to do.
#pragma once

#include "lt.cuh"

#define SHOW(call) std::printf("%s: %s\n", #call, cublasGetStatusName(call))

inline void statuses() {
  Array memory(kF64, 4096);
  float* const p = memory.at<float>();
  float one = 1, result = 5;
  int index = 5;
  const auto gemm = [&](cublasOperation_t op, int m, int n, int k, int lda, int ldb, int ldc) {
    return cublasSgemm(handle, op, kN, m, n, k, &one, p, lda, p, ldb, &one, p + 4096, ldc);
  };
  SHOW(gemm(kN, -1, 4, 4, 4, 4, 4));
  SHOW(gemm(kN, 4, 4, -1, 4, 4, 4));
  SHOW(gemm(kN, 8, 4, 4, 4, 4, 8));
  SHOW(gemm(kT, 4, 4, 8, 4, 8, 4));
  SHOW(gemm(kN, 4, 4, 8, 4, 4, 4));
  SHOW(gemm(kN, 8, 4, 4, 8, 4, 4));
  SHOW(gemm(kN, 0, 4, 4, 1, 4, 1));
  SHOW(gemm(kN, 0, 4, 4, 0, 4, 1));
  SHOW(gemm(cublasOperation_t(7), 4, 4, 4, 4, 4, 4));
  SHOW(cublasSgemm(nullptr, kN, kN, 4, 4, 4, &one, p, 4, p, 4, &one, p, 4));
  SHOW(cublasSgemm(handle, kN, kN, 4, 4, 4, nullptr, p, 4, p, 4, &one, p, 4));

  SHOW(cublasSgemmStridedBatched(handle, kN, kN, 4, 4, 4, &one, p, 4, 0, p, 4, 0, &one, p, 4, 16, -1));
  SHOW(cublasSgemmStridedBatched(handle, kN, kN, 4, 4, 4, &one, p, 4, 0, p, 4, 0, &one, p, 4, 16, 0));

  const auto typed = [&](cudaDataType a, cudaDataType b, cudaDataType c, cublasComputeType_t compute,
                         int lda = 16) {
    return cublasGemmEx(handle, kT, kN, 16, 16, 16, memory.on_host(), p, a, lda, p, b, 16, memory.on_host(),
                        p + 4096, c, 16, compute, CUBLAS_GEMM_DEFAULT);
  };
  SHOW(typed(kF16, kBf16, kF32, CUBLAS_COMPUTE_32F));
  SHOW(typed(kF32, kF32, kF16, CUBLAS_COMPUTE_32F));
  SHOW(typed(kF16, kF16, kF32, CUBLAS_COMPUTE_16F));
  SHOW(typed(kBf16, kBf16, kBf16, CUBLAS_COMPUTE_16F));
  SHOW(typed(kF32, kF32, kF32, CUBLAS_COMPUTE_64F));
  SHOW(typed(kF64, kF64, kF64, CUBLAS_COMPUTE_32F));
  SHOW(typed(kS8, kS8, kS8, CUBLAS_COMPUTE_32I));
  SHOW(typed(kS8, kS8, kS32, CUBLAS_COMPUTE_32I, 17));
  SHOW(typed(kS32, kS32, kS32, CUBLAS_COMPUTE_32I));

  SHOW(cublasSgemv(handle, kN, 4, 4, &one, p, 3, p, 1, &one, p, 1));
  SHOW(cublasSgemv(handle, kN, 4, 4, &one, p, 4, p, 0, &one, p, 1));

  SHOW(cublasSgemv(handle, kN, 4, 0, &one, p, 4, p, 1, &one, p, 1));
  SHOW(cublasSger(handle, 4, 4, &one, p, 1, p, 0, p, 4));
  SHOW(cublasSgeam(handle, kT, kN, 4, 4, &one, p, 4, &one, p + 64, 4, p, 4));
  SHOW(cublasSaxpy(handle, -1, &one, p, 1, p, 1));
  SHOW(cublasSaxpy(nullptr, 1, &one, p, 1, p, 1));
  SHOW(cublasAxpyEx(handle, 4, &one, kF32, p, kF16, 1, p, kF32, 1, kF32));
  SHOW(cublasSnrm2(handle, 0, p, 1, &result));
  SHOW(cublasIsamax(handle, 4, p, -1, &index));
  std::printf("results of nothing: %g %d\n", result, index);

  SHOW(cublasSetVector(4, 0, &one, 1, p, 1));
  SHOW(cublasSetVector(1, 4, &one, 0, p, 1));
  SHOW(cublasGetMatrix(-1, 1, 4, p, 1, &one, 1));
  SHOW(cublasSetPointerMode(handle, cublasPointerMode_t(2)));
  SHOW(cublasSetMathMode(handle, cublasMath_t(7)));
  SHOW(cublasGetMathMode(handle, nullptr));
  SHOW(cublasSetSmCountTarget(handle, -1));
  SHOW(cublasSetWorkspace(handle, p + 1, 1024));
  SHOW(cublasSetStream(nullptr, nullptr));
  SHOW(cublasDestroy(nullptr));

  Matmul product(kF32, kF32, kF32, 16, 16, 16);
  const std::uint64_t rows = 8;
  std::size_t size = 0;
  SHOW(cublasLtMatmulDescSetAttribute(product.operation, CUBLASLT_MATMUL_DESC_TRANSA, &rows, sizeof rows));
  SHOW(cublasLtMatmulDescSetAttribute(product.operation, CUBLASLT_MATMUL_DESC_TRANSA, nullptr, 4));
  SHOW(cublasLtMatmulDescGetAttribute(product.operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, nullptr, 0,
                                      &size));
  SHOW(cublasLtMatmulDescGetAttribute(product.operation, CUBLASLT_MATMUL_DESC_TRANSA, &index, sizeof index,
                                      nullptr));
  std::printf("attributes: %zu bytes, operation %d\n", size, index);
  SHOW(cublasLtMatrixLayoutSetAttribute(product.layouts[1], CUBLASLT_MATRIX_LAYOUT_ROWS, &rows, sizeof rows));
  SHOW(product.run());
  SHOW(Matmul(kF32, kF16, kF16).run());
  SHOW(Matmul(kE5m2, kBf16, kBf16).run());
  SHOW(Matmul(kE4m3, kBf16, kBf16, 80, 48, 100).run());
  SHOW(Matmul(kE4m3, kBf16, kBf16, 80, 48, 96, CUBLAS_COMPUTE_32F, kN).run());
  SHOW(cublasSgemm(handle, kN, kN, 4, 4, 4, &one, p, 4, p, 4, &one, nullptr, 4));
}
