// GEMM and GEMV.
#pragma once

#include "matrices.cuh"

struct Arithmetic {
  const char* name;
  cudaDataType input, output, scale;
  cublasComputeType_t compute;
};

constexpr Arithmetic kSingle{"f32", kF32, kF32, kF32, CUBLAS_COMPUTE_32F},
    kTf32{"tf32", kF32, kF32, kF32, CUBLAS_COMPUTE_32F_FAST_TF32},
    kDouble{"f64", kF64, kF64, kF64, CUBLAS_COMPUTE_64F},
    kComplex{"c32", kC32, kC32, kC32, CUBLAS_COMPUTE_32F},
    kDoubleComplex{"c64", kC64, kC64, kC64, CUBLAS_COMPUTE_64F},
    kHalf{"f16", kF16, kF16, kF16, CUBLAS_COMPUTE_16F},
    kMixed{"f16_f32", kF16, kF32, kF32, CUBLAS_COMPUTE_32F},
    kBrain{"bf16", kBf16, kBf16, kF32, CUBLAS_COMPUTE_32F}, kBytes{"s8", kS8, kS32, kS32, CUBLAS_COMPUTE_32I},
    kBytesToSingle{"s8_f32", kS8, kF32, kF32, CUBLAS_COMPUTE_32F};

struct Gemm {
  Arithmetic types;
  cublasOperation_t op_a, op_b;
  int m, n, k;
  int padding = 0, batches = 1, shift = 0;
  double alpha = 2, beta = -1;
  bool by_pointers = false, has_device_factors = false, is_captured = false;
};

/// Runs `call` in a graph of the handle's.
template <class Call>
cublasStatus_t in_graph(Call call) {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaStreamCreate(&stream);
  cublasSetStream(handle, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  const cublasStatus_t status = call();
  has_failed |= cudaStreamEndCapture(stream, &graph) != cudaSuccess;
  cudaGraphInstantiate(&instance, graph);
  cudaGraphLaunch(instance, stream);
  cublasSetStream(handle, nullptr);
  return status;
}

template <class T = void>
T* const* pointers_to(const Matrices& matrices, int batches) {
  std::vector<void*> pointers;
  for (int i = 0; i < batches; ++i) pointers.push_back(matrices.at(i * matrices.stride));
  T** array;
  cudaMalloc(&array, batches * sizeof(void*));
  cudaMemcpy(array, pointers.data(), batches * sizeof(void*), cudaMemcpyDefault);
  return array;
}

inline void check_gemm(const Gemm& g) {
  const std::string name = std::string("gemm ") + g.types.name + ' ' + "NTC"[g.op_a] + "NTC"[g.op_b] + ' ' +
                           std::to_string(g.m) + 'x' + std::to_string(g.n) + 'x' + std::to_string(g.k) + 'x' +
                           std::to_string(g.batches);
  random_state = g.m + g.n + g.k;
  Matrices a(g.types.input, g.m, g.k, g.op_a, g.padding, g.batches, g.shift);
  Matrices b(g.types.input, g.k, g.n, g.op_b, g.padding, g.batches, g.shift);
  Matrices c(g.types.output, g.m, g.n, kN, g.padding, g.batches, g.shift);
  Array alpha(g.types.scale, {Number(g.alpha, is_complex(a.type) ? g.alpha : 0)}),
      beta(g.types.scale, {g.beta});
  if (g.alpha == 0) a.fill(NAN);
  if (g.beta == 0 && g.padding == 0 && c.type != kS32) c.fill(NAN);

  const void* const first = g.has_device_factors ? alpha.at() : alpha.on_host();
  const void* const second = g.has_device_factors ? beta.at() : beta.on_host();
  cublasSetPointerMode(handle, g.has_device_factors ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
  const auto call = [&] {
    if (g.by_pointers) {
      return cublasGemmBatchedEx(handle, g.op_a, g.op_b, g.m, g.n, g.k, first, pointers_to(a, g.batches),
                                 a.type, a.leading, pointers_to(b, g.batches), b.type, b.leading, second,
                                 pointers_to(c, g.batches), c.type, c.leading, g.batches, g.types.compute,
                                 CUBLAS_GEMM_DEFAULT);
    }
    if (g.batches > 1) {
      return cublasGemmStridedBatchedEx(handle, g.op_a, g.op_b, g.m, g.n, g.k, first, a.at(), a.type,
                                        a.leading, a.stride, b.at(), b.type, b.leading, b.stride, second,
                                        c.at(), c.type, c.leading, c.stride, g.batches, g.types.compute,
                                        CUBLAS_GEMM_DEFAULT);
    }
    return cublasGemmEx(handle, g.op_a, g.op_b, g.m, g.n, g.k, first, a.at(), a.type, a.leading, b.at(),
                        b.type, b.leading, second, c.at(), c.type, c.leading, g.types.compute,
                        CUBLAS_GEMM_DEFAULT);
  };
  const cublasStatus_t status = g.is_captured ? in_graph(call) : call();
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);

  for (int batch = 0; batch < g.batches; ++batch) {
    for (int column = 0; column < g.n; ++column) {
      for (int row = 0; row < g.m; ++row) {
        Number& result = c.stored(row, column, batch);
        result = scaled(alpha[0], inner_product(a, b, row, column, g.k, batch)) + scaled(beta[0], result);
      }
    }
  }
  c.check(name, status);
}

/// One of each kernel.
inline void first_products() {
  check_gemm({.types = kSingle, .op_a = kN, .op_b = kN, .m = 67, .n = 45, .k = 33, .padding = 1});
  check_gemm(
      {.types = kBrain, .op_a = kT, .op_b = kN, .m = 72, .n = 40, .k = 136, .padding = 8, .batches = 3});
  check_gemm({.types = kMixed, .op_a = kN, .op_b = kN, .m = 33, .n = 19, .k = 71, .shift = 1, .beta = 0});
  check_gemm({.types = kSingle, .op_a = kT, .op_b = kN, .m = 3, .n = 1, .k = 70001, .is_captured = true});
}

inline void every_type() {
  for (const Arithmetic& types :
       {kSingle, kTf32, kDouble, kComplex, kDoubleComplex, kHalf, kMixed, kBrain, kBytes, kBytesToSingle}) {
    for (const cublasOperation_t op_a : {kN, is_complex(types.input) ? kH : kT}) {
      for (const cublasOperation_t op_b : {kN, kT}) {
        check_gemm({types, op_a, op_b, 80, 48, 144, 16});
        if (types.input != kS8) check_gemm({types, op_a, op_b, 75, 41, 131, 2, 1, 1});
      }
    }
  }
}

/// With few SMs, small products get the kernels of large ones.
inline void every_tile() {
  cublasSetSmCountTarget(handle, 2);
  for (const Arithmetic& types : {kSingle, kTf32, kDouble, kMixed}) {
    check_gemm({types, kT, kN, 760, 500, 200});
    check_gemm({types, kN, kT, 504, 760, 200});
    check_gemm({types, kT, kN, 507, 250, 99});
  }
  check_gemm({kMixed, kN, kN, 760, 380, 264});
  check_gemm({kComplex, kT, kH, 250, 127, 20});
  cublasSetSmCountTarget(handle, 0);
}

inline void special_products() {
  for (const Arithmetic& types : {kSingle, kMixed}) {
    check_gemm({.types = types, .op_a = kT, .op_b = kN, .m = 64, .n = 16, .k = 20000, .batches = 2});
    check_gemm({.types = types, .op_a = kT, .op_b = kN, .m = 61, .n = 16, .k = 20008, .is_captured = true});
    check_gemm({.types = types,
                .op_a = kN,
                .op_b = kN,
                .m = 40,
                .n = 24,
                .k = 32,
                .batches = 5,
                .by_pointers = true});
    check_gemm(
        {.types = types, .op_a = kN, .op_b = kN, .m = 40, .n = 24, .k = 33, .has_device_factors = true});
    check_gemm({.types = types, .op_a = kN, .op_b = kN, .m = 40, .n = 24, .k = 34, .alpha = 0});
    check_gemm({.types = types, .op_a = kN, .op_b = kN, .m = 40, .n = 24, .k = 0});
    check_gemm({.types = types, .op_a = kN, .op_b = kN, .m = 1, .n = 100, .k = 301});
    check_gemm({.types = types, .op_a = kN, .op_b = kT, .m = 1, .n = 104, .k = 304, .padding = 8});
    check_gemm({.types = types, .op_a = kN, .op_b = kN, .m = 104, .n = 1, .k = 304});
    check_gemm({.types = types, .op_a = kT, .op_b = kT, .m = 104, .n = 1, .k = 304});
    check_gemm({.types = types, .op_a = kT, .op_b = kT, .m = 104, .n = 96, .k = 1});
    check_gemm({.types = types, .op_a = kN, .op_b = kN, .m = 1, .n = 1, .k = 1});
    check_gemm({.types = types, .op_a = kN, .op_b = kN, .m = 2, .n = 2, .k = 2, .batches = 700});
  }
}

inline void random_products() {
  constexpr Arithmetic kTypes[]{kSingle, kTf32, kDouble, kMixed};
  for (int seed = 0; seed < 60; ++seed) {
    random_state = seed * 7919;
    const int unit = random_below(2) == 0 ? 1 : 8;
    const auto side = [&] { return (1 + random_below(2 << random_below(8)) / unit) * unit; };
    check_gemm({kTypes[seed % 4], random_below(2) == 0 ? kN : kT, random_below(2) == 0 ? kN : kT, side(),
                side(), side(), random_below(3) * unit, 1 + random_below(3), 0, 1. + random_below(2),
                random_below(3) - 1.});
  }
}

/// Element `i` of `n` that lie `step` apart.
inline Number& nth(Array& vector, int i, int n, int step) {
  return vector[step > 0 ? i * step : (i + 1 - n) * step];
}

template <class T, class Call>
void check_gemv(const std::string& name, cudaDataType type, Call gemv, cublasOperation_t operation, int rows,
                int k, int incx, int incy) {
  Matrices a(type, rows, k, operation, 4);
  Array x(type, k * std::abs(incx)), y(type, rows * std::abs(incy)),
      factors(type, {Number(2, is_complex(type)), -1});
  const cublasStatus_t status =
      gemv(handle, operation, operation == kN ? rows : k, operation == kN ? k : rows, factors.on_host<T>(),
           a.at<T>(), a.leading, x.at<T>(), incx, factors.on_host<T>() + 1, y.at<T>(), incy);
  for (int row = 0; row < rows; ++row) {
    Number sum;
    for (int i = 0; i < k; ++i) sum = sum + a(row, i) * nth(x, i, k, incx);
    nth(y, row, rows, incy) = factors[0] * sum + factors[1] * nth(y, row, rows, incy);
  }
  y.check(name + ' ' + "NTC"[operation] + ' ' + std::to_string(k), status);
}

inline void matrix_vector() {
  for (const cublasOperation_t operation : {kN, kH}) {
    check_gemv<float>("Sgemv", kF32, cublasSgemv, operation, 130, 2052, 1, 1);
    check_gemv<float>("Sgemv", kF32, cublasSgemv, operation, 37, 90, -2, 3);
    check_gemv<double>("Dgemv", kF64, cublasDgemv_64, operation, 37, 91, 1, -1);
    check_gemv<cuComplex>("Cgemv", kC32, cublasCgemv, operation, 37, 92, 1, 1);
    check_gemv<cuDoubleComplex>("Zgemv", kC64, cublasZgemv, operation, 37, 93, 2, 1);
  }
}

/// Whether FP32 operands are cut to TF32, which the last of their 24 bits shows.
inline void math_modes() {
  constexpr int kSide = 128;
  Matrices a(kF32, kSide, kSide), b(kF32, kSide, kSide), c(kF32, kSide, kSide);
  a.fill(1 + 0x3p-12);
  b.fill(1);
  const float one = 1, zero = 0;
  for (const cublasMath_t mode :
       {CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH}) {
    cublasSetMathMode(handle, mode);
    for (const cublasOperation_t operation : {kN, kT}) {
      float sums[2];
      cublasSgemm(handle, operation, kN, kSide, kSide, kSide, &one, a.at<float>(), kSide, b.at<float>(),
                  kSide, &zero, c.at<float>(), kSide);
      cublasGetVector(1, sizeof(float), c.at(), 1, &sums[0], 1);
      cublasGemmEx(handle, operation, kN, kSide, kSide, kSide, &one, a.at(), kF32, kSide, b.at(), kF32, kSide,
                   &zero, c.at(), kF32, kSide, kF32, CUBLAS_GEMM_DEFAULT_TENSOR_OP);
      cublasGetVector(1, sizeof(float), c.at(), 1, &sums[1], 1);
      std::printf("math mode %d, operation %d: %g, and %g with TENSOR_OP\n", mode, operation, sums[0],
                  sums[1]);
    }
  }
  cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH);
}
