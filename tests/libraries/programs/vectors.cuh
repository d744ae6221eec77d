// Level 1, its neighbours on matrices, and copies.
#pragma once

#include "products.cuh"

/// Runs `call(x, y, alpha)` on two vectors, and `model(x, y, alpha)` on each pair of their elements.
template <class T, class Call, class Model>
void check_elementwise(const std::string& name, cudaDataType type, int incx, int incy, Call call,
                       Model model) {
  constexpr int kLength = 1500;
  Array x(type, kLength * std::abs(incx)), y(type, kLength * std::abs(incy)),
      alpha(type, {Number(3, is_complex(type))});
  const cublasStatus_t status = call(kLength, x.at<T>(), incx, y.at<T>(), incy, alpha.on_host<T>());
  for (int i = 0; i < kLength; ++i) model(nth(x, i, kLength, incx), nth(y, i, kLength, incy), alpha[0]);
  x.check(name + " x", status);
  y.check(name + " y", status);
}

#define CALL(...) [&](int n, T* x, int incx, T* y, int incy, const T* alpha) { return __VA_ARGS__; }
#define MODEL(...) [&](Number& x, Number& y, Number alpha) { __VA_ARGS__; }

/// Runs `call(n, x, incx, y, result)` with its result on the device; `expected` is given the elements.
template <class T, class Result, class Call, class Model>
void check_reduction(const std::string& name, cudaDataType type, cudaDataType result_type, int n, Call call,
                     Model expected) {
  Array x(type, 2 * n), y(type, n), result(result_type, 1);
  x[n / 3 * 2] = x[n / 2 * 2] = -7;
  x.upload();
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  const cublasStatus_t status =
      in_graph([&] { return call(n, x.at<T>(), 2, y.at<T>(), result.at<Result>()); });
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
  Number total;
  for (int i = 0; i < n; ++i) expected(total, x[2 * i], y[i], i);
  result[0] = name.find("nrm2") == std::string::npos ? total : std::sqrt(total.re);
  result.check(name, status, name.find("nrm2") == std::string::npos ? 0 : 1e-6);
}

#define REDUCE(...) [&](int n, const T* x, int incx, const T* y, auto* result) { return __VA_ARGS__; }
#define FOLD(...) [&](Number& total, Number x, Number y, int i) { __VA_ARGS__; }

inline void first_vectors() {
  using T = float;
  check_elementwise<T>("Saxpy", kF32, -2, 1, CALL(cublasSaxpy(handle, n, alpha, x, incx, y, incy)),
                       MODEL(y = alpha * x + y));
  check_reduction<T, T>("Sdot", kF32, kF32, 5000, REDUCE(cublasSdot(handle, n, x, incx, y, 1, result)),
                        FOLD(total = total + x * y));

  const float values[]{1, 2, 3, 4, 5, 6};
  float back[6]{}, sum = 0;
  Array device(kF32, {0, 0, 0, 0, 0, 0, 0, 0});
  cublasSetMatrix(2, 2, sizeof(float), values, 3, device.at(), 4);
  cublasSetVector(2, sizeof(float), values + 2, 3, device.at(2), 4);
  cublasGetVector(3, sizeof(float), device.at(), 2, back, 1);
  cublasSdot(handle, 8, device.at<float>(), 1, device.at<float>(), 1, &sum);
  std::printf("copies: %g %g %g, with squares of %g\n", back[0], back[1], back[2], sum);
}

inline void real_vectors() {
  using T = double;
  const T sine = -2;
  check_elementwise<T>("Dscal", kF64, 2, 1, CALL(cublasDscal(handle, n, alpha, x, incx)),
                       MODEL(x = alpha * x));
  check_elementwise<T>("Dscal backwards", kF64, -1, 1, CALL(cublasDscal(handle, n, alpha, x, incx)), MODEL());
  check_elementwise<T>("Dcopy", kF64, 1, -3, CALL(cublasDcopy_64(handle, n, x, incx, y, incy)), MODEL(y = x));
  check_elementwise<T>("Dswap", kF64, 2, 1, CALL(cublasDswap(handle, n, x, incx, y, incy)),
                       MODEL(std::swap(x, y)));
  check_elementwise<T>("Drot", kF64, 1, -1, CALL(cublasDrot(handle, n, x, incx, y, incy, alpha, &sine)),
                       MODEL(const Number old = x; x = alpha * x + sine * y; y = alpha * y + -sine * old));
  check_reduction<T, T>("Dasum", kF64, kF64, 700, REDUCE(cublasDasum(handle, n, x, incx, result)),
                        FOLD(total.re += std::abs(x.re)));
  check_reduction<T, T>("Dnrm2", kF64, kF64, 9000, REDUCE(cublasDnrm2(handle, n, x, incx, result)),
                        FOLD(total = total + x * x));
  check_reduction<T, int>("Idamax", kF64, kS32, 9000, REDUCE(cublasIdamax(handle, n, x, incx, result)),
                          FOLD(if (x.re == -7 && total.re == 0) total = i + 1));
  check_reduction<T, int>("Idamin", kF64, kS32, 9000, REDUCE(cublasIdamin(handle, n, x, incx, result)),
                          FOLD(if (x.re == 0 && total.re == 0) total = i + 1));
  for (const double scale : {1e-30, 1e30}) {
    Array x(kF32, {3 * scale, 4 * scale});
    float norm = 0;
    cublasSnrm2(handle, 2, x.at<float>(), 1, &norm);
    std::printf("Snrm2 at %g: %.4g\n", scale, norm);
  }
}

inline void other_vectors() {
  {
    using T = cuComplex;
    const float real = 2;
    check_elementwise<T>("Caxpy", kC32, 1, 1, CALL(cublasCaxpy(handle, n, alpha, x, incx, y, incy)),
                         MODEL(y = alpha * x + y));
    check_elementwise<T>("Csscal", kC32, 1, 1, CALL(cublasCsscal(handle, n, &real, x, incx)),
                         MODEL(x = real * x));
    check_elementwise<T>(
        "Crot", kC32, 1, 2, CALL(cublasCrot(handle, n, x, incx, y, incy, &real, alpha)),
        MODEL(const Number old = x; x = real * x + alpha * y; y = real * y + -1 * alpha.conjugate() * old));
    check_reduction<T, T>("Cdotc", kC32, kC32, 3000, REDUCE(cublasCdotc(handle, n, x, incx, y, 1, result)),
                          FOLD(total = total + x.conjugate() * y));
    check_reduction<T, T>("Cdotu", kC32, kC32, 3000, REDUCE(cublasCdotu(handle, n, x, incx, y, 1, result)),
                          FOLD(total = total + x * y));
    check_reduction<T, float>("Scnrm2", kC32, kF32, 3000, REDUCE(cublasScnrm2(handle, n, x, incx, result)),
                              FOLD(total = total + x.conjugate() * x));
    check_reduction<T, float>("Scasum", kC32, kF32, 3000, REDUCE(cublasScasum(handle, n, x, incx, result)),
                              FOLD(total.re += std::abs(x.re) + std::abs(x.im)));
  }
  using T = __half;
  const float three = 3;
  check_elementwise<T>("AxpyEx", kF16, 1, 1,
                       CALL(cublasAxpyEx(handle, n, &three, kF32, x, kF16, incx, y, kF16, incy, kF32)),
                       MODEL(y = alpha * x + y));
  check_reduction<T, T>("DotEx", kBf16, kBf16, 90,
                        REDUCE(cublasDotEx(handle, n, x, kBf16, incx, y, kBf16, 1, result, kBf16, kF32)),
                        FOLD(total = total + x * y));
}

inline void matrix_updates() {
  using T = cuComplex;
  constexpr int kRows = 45, kColumns = 70;
  Matrices a(kC32, kRows, kColumns, kH, 1), b(kC32, kRows, kColumns, kN, 2), c(kC32, kRows, kColumns, kN, 3);
  Array x(kC32, 2 * kColumns), y(kC32, kColumns), factors(kC32, {Number(2, 1), Number(-1, 3), 0});
  const T* const alpha = factors.on_host<T>();
  const auto expect = [&](const char* name, cublasStatus_t status, auto value) {
    for (int i = 0; i < kRows * kColumns; ++i) c.stored(i % kRows, i / kRows) = value(i % kRows, i / kRows);
    c.check(name, status);
  };
  expect("Cgeam",
         cublasCgeam(handle, kH, kN, kRows, kColumns, alpha, a.at<T>(), a.leading, alpha + 1, b.at<T>(),
                     b.leading, c.at<T>(), c.leading),
         [&](int i, int j) { return factors[0] * a(i, j) + factors[1] * b(i, j); });
  expect("Cgeam without B",
         cublasCgeam(handle, kH, kN, kRows, kColumns, alpha, a.at<T>(), a.leading, alpha + 2, nullptr,
                     b.leading, c.at<T>(), c.leading),
         [&](int i, int j) { return factors[0] * a(i, j); });
  expect("Cgerc",
         cublasCgerc(handle, kRows, kColumns, alpha, x.at<T>(), -2, y.at<T>(), 1, c.at<T>(), c.leading),
         [&](int i, int j) { return c(i, j) + factors[0] * nth(x, i, kRows, -2) * y[j].conjugate(); });
  expect("Cdgmm left",
         cublasCdgmm(handle, CUBLAS_SIDE_LEFT, kRows, kColumns, b.at<T>(), b.leading, x.at<T>(), 2, c.at<T>(),
                     c.leading),
         [&](int i, int j) { return x[2 * i] * b(i, j); });
  expect("Cdgmm right",
         cublasCdgmm(handle, CUBLAS_SIDE_RIGHT, kRows, kColumns, b.at<T>(), b.leading, x.at<T>(), -1,
                     c.at<T>(), c.leading),
         [&](int i, int j) { return nth(x, j, kColumns, -1) * b(i, j); });
}
