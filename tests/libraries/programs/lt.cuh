// cuBLASLt.
#pragma once

#include "products.cuh"

/// D = A' B + C, with the descriptors that a case may change before it runs.
struct Matmul {
  Matmul(cudaDataType input, cudaDataType added, cudaDataType output, int m = 80, int n = 48, int k = 96,
         cublasComputeType_t compute = CUBLAS_COMPUTE_32F, cublasOperation_t op_a = kT)
      : m(m), n(n), k(k), a(input, m, k, op_a), b(input, k, n), c(added, m, n), d(output, m, n) {
    cublasLtMatmulDescCreate(&operation, compute, kF32);
    set(CUBLASLT_MATMUL_DESC_TRANSA, op_a);
    cublasLtMatrixLayoutCreate(&layouts[0], input, op_a == kN ? m : k, op_a == kN ? k : m, a.leading);
    cublasLtMatrixLayoutCreate(&layouts[1], input, k, n, k);
    cublasLtMatrixLayoutCreate(&layouts[2], added, m, n, m);
    cublasLtMatrixLayoutCreate(&layouts[3], output, m, n, m);
  }

  template <class T>
  void set(cublasLtMatmulDescAttributes_t attribute, T value) {
    has_failed |=
        cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof value) != CUBLAS_STATUS_SUCCESS;
  }

  cublasStatus_t run() {
    const std::size_t room = 1 << 20;
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulPreferenceInit(&preference);
    cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &room,
                                         sizeof room);
    const auto light = reinterpret_cast<cublasLtHandle_t>(handle);
    cublasLtMatmulHeuristicResult_t best;
    int found = 0;
    const cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(
        light, operation, layouts[0], layouts[1], layouts[2], layouts[3], &preference, 1, &best, &found);
    if (status != CUBLAS_STATUS_SUCCESS) return status;
    void* workspace;
    cudaMalloc(&workspace, best.workspaceSize);
    return cublasLtMatmul(light, operation, alpha, a.at(), layouts[0], b.at(), layouts[1], &beta, c.at(),
                          layouts[2], d.at(), layouts[3], &best.algo, workspace, best.workspaceSize, nullptr);
  }

  /// `value` is given a product, and its row and column.
  template <class Value>
  void check(const std::string& name, Value value, double tolerance = 0) {
    const cublasStatus_t status = run();
    for (int i = 0; i < m * n; ++i) d[i] = value(inner_product(a, b, i % m, i / m, k).re, i % m, i / m);
    d.check("Lt " + name, status, tolerance);
  }

  const int m, n, k;
  Matrices a, b, c, d;
  const float one = 1;
  const void* alpha = &one;
  float beta = 1;
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t layouts[4];
};

inline double gelu(double x) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

inline void check_relu(const std::string& name, Matmul&& product) {
  Array bias(product.d.type, product.m);
  product.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_BIAS);
  product.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.at());
  product.check("bias and ReLU, " + name, [&](double sum, int i, int j) {
    return std::max(0., sum + product.c(i, j).re + bias[i].re);
  });
}

inline void first_epilogue() { check_relu("f16", Matmul(kF16, kF16, kF16)); }

inline void epilogues() {
  check_relu("f32", Matmul(kF32, kF32, kF32, 37, 21, 50));
  check_relu("odd", Matmul(kBf16, kBf16, kBf16, 37, 21, 50));
  check_relu("split", Matmul(kF32, kF32, kF32, 64, 16, 20000, CUBLAS_COMPUTE_32F_FAST_TF32));
  check_relu("one column", Matmul(kF32, kF32, kF32, 64, 1, 200));

  Matmul forward(kBf16, kBf16, kBf16);
  Array bias(kBf16, forward.m);
  Matrices input(kBf16, forward.m, forward.n);
  const float eighth = 0.125;
  forward.alpha = &eighth;
  forward.beta = 0;
  forward.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_AUX_BIAS);
  forward.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.at());
  forward.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, input.at());
  forward.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, std::int64_t{forward.m});
  forward.check(
      "GELU", [&](double sum, int i, int j) { return gelu((input.stored(i, j) = sum / 8 + bias[i].re).re); },
      0.01);
  input.check("Lt GELU's input", CUBLAS_STATUS_SUCCESS);
  Matmul backward(kBf16, kBf16, kBf16);
  backward.beta = 0;
  backward.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DGELU);
  backward.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, input.at());
  backward.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, std::int64_t{forward.m});
  backward.check(
      "GELU's gradient",
      [&](double sum, int i, int j) {
        return sum * (gelu(input(i, j).re + 1e-5) - gelu(input(i, j).re - 1e-5)) / 2e-5;
      },
      0.01);

  Matmul bytes(kS8, kS8, kS8, 80, 48, 96, CUBLAS_COMPUTE_32I);
  const float factor = 2.75;
  bytes.alpha = &factor;
  bytes.check("s8", [&](double sum, int i, int j) {
    return std::min(127., std::max(-128., std::nearbyint(factor * sum + bytes.c(i, j).re)));
  });
}

inline void row_order() {
  constexpr int kSide = 64;
  Matmul product(kF16, kF32, kF32, kSide, kSide, kSide);
  const cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
  for (const cublasLtMatrixLayout_t layout : product.layouts)
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
  product.check("by rows", [&](double, int i, int j) {
    return inner_product(product.b, product.a, i, j, kSide) + product.c(i, j);
  });
}

inline void fp8() {
  for (const cudaDataType output : {kBf16, kE4m3}) {
    Matmul product(kE4m3, kBf16, output);
    Array scales(kF32, {0.5, 0, 0, 0, 4, 0, 0, 0, 0.25}), maximum(kF32, {1000});
    product.set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scales.at(0));
    product.set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, scales.at(4));
    if (output == kE4m3) product.set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, scales.at(8));
    if (output == kE4m3) product.set(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, maximum.at());
    maximum[0] = 0;
    product.check("FP8 to " + std::to_string(output), [&](double sum, int i, int j) {
      const double value = 2 * sum + product.c(i, j).re;
      maximum[0] = std::max(maximum[0].re, std::abs(value));
      return output == kE4m3 ? value / 4 : value;
    });
    if (output == kE4m3) maximum.check("Lt FP8's maximum", CUBLAS_STATUS_SUCCESS);
  }
  Matmul outer(kE4m3, kBf16, kBf16);
  Array rows(kF32, outer.m), columns(kF32, outer.n);
  outer.beta = 0;
  outer.set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, rows.at());
  outer.set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, columns.at());
  outer.set(CUBLASLT_MATMUL_DESC_A_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
  outer.set(CUBLASLT_MATMUL_DESC_B_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
  outer.check("FP8 with scales by row and column",
              [&](double sum, int i, int j) { return sum * rows[i].re * columns[j].re; });
}

/// cuBLASLt has this for few types, and the stand-in for all.
inline void factors_by_row() {
  Matmul by_row(kF16, kF16, kF16);
  Array alphas(kF32, by_row.m);
  by_row.alpha = alphas.at();
  by_row.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
  by_row.check("alpha for each row",
               [&](double sum, int i, int j) { return alphas[i].re * sum + by_row.c(i, j).re; });
}
