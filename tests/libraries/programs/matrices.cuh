// Matrices of any of cuBLAS's types, on the device and as complex doubles on the host.
// They hold small whole numbers, so every order of summing gives the same bits.
#pragma once

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

struct Number {
  double re, im;

  Number(double re = 0, double im = 0) : re(re), im(im) {}
  friend Number operator+(Number a, Number b) { return {a.re + b.re, a.im + b.im}; }
  friend Number operator*(Number a, Number b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  Number conjugate() const { return {re, -im}; }
};

constexpr cudaDataType kF16 = CUDA_R_16F, kBf16 = CUDA_R_16BF, kF32 = CUDA_R_32F, kF64 = CUDA_R_64F,
                       kC32 = CUDA_C_32F, kC64 = CUDA_C_64F, kS8 = CUDA_R_8I, kS32 = CUDA_R_32I,
                       kE4m3 = CUDA_R_8F_E4M3, kE5m2 = CUDA_R_8F_E5M2;
constexpr cublasOperation_t kN = CUBLAS_OP_N, kT = CUBLAS_OP_T, kH = CUBLAS_OP_C;

inline bool is_complex(cudaDataType type) { return type == kC32 || type == kC64; }

/// Calls `use` with a value of the type of a number's parts.
template <class Use>
void with_part(cudaDataType type, Use use) {
  switch (type) {
    case kF16: return use(__half());
    case kBf16: return use(__nv_bfloat16());
    case kE4m3: return use(__nv_fp8_e4m3());
    case kE5m2: return use(__nv_fp8_e5m2());
    case kS8: return use(std::int8_t());
    case kS32: return use(0);
    case kF32:
    case kC32: return use(0.f);
    default: return use(0.);
  }
}

inline unsigned random_state = 1;
inline int random_below(int limit) {
  return ((random_state = random_state * 1664525 + 1013904223) >> 8) % limit;
}

inline bool has_failed = false;

class Array {
 public:
  /// Of numbers from -2 to 2. It starts `shift` elements after an aligned address.
  Array(cudaDataType type, std::size_t count, int shift = 0) : type(type), values(count) {
    with_part(type, [&](auto part) { size_ = sizeof part * (is_complex(type) ? 2 : 1); });
    for (Number& value : values) {
      value.re = random_below(5) - 2;
      if (is_complex(type)) value.im = random_below(5) - 2;
    }
    cudaMalloc(&memory_, (count + shift) * size_ + 1);
    data_ = memory_ + shift * size_;
    upload();
  }
  Array(cudaDataType type, std::initializer_list<Number> given) : Array(type, given.size()) {
    values = given;
    upload();
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(memory_); }

  void upload() {
    bytes_ = encoded();
    cudaMemcpy(data_, bytes_.data(), bytes_.size(), cudaMemcpyDefault);
  }
  void fill(Number value) {
    values.assign(values.size(), value);
    upload();
  }

  template <class T = void>
  T* at(std::size_t index = 0) const {
    return reinterpret_cast<T*>(data_ + index * size_);
  }
  /// As it was last uploaded.
  template <class T = void>
  const T* on_host() const {
    return reinterpret_cast<const T*>(bytes_.data());
  }
  Number& operator[](std::size_t index) { return values[index]; }

  /// Prints the call's status and, unless there is a `tolerance`, a digest. The device must hold `values`.
  void check(const std::string& name, cublasStatus_t status, double tolerance = 0) const {
    std::vector<char> bytes(bytes_.size());
    cudaDeviceSynchronize();
    cudaMemcpy(bytes.data(), data_, bytes.size(), cudaMemcpyDefault);
    const std::vector<double> found = decoded(bytes), expected = decoded(encoded());
    unsigned digest = 0, wrong = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
      digest = digest * 31 + static_cast<int>(found[i] * 4);
      if (!(std::abs(found[i] - expected[i]) <= tolerance * (1 + std::abs(expected[i]))) && wrong++ == 0)
        std::printf("%s: part %zu is %g, not %g\n", name.c_str(), i, found[i], expected[i]);
    }
    std::printf("%s: status %d, %u wrong, digest %08x\n", name.c_str(), status, wrong,
                tolerance == 0 ? digest : 0);
    has_failed |= wrong != 0 || status != CUBLAS_STATUS_SUCCESS;
  }

  const cudaDataType type;
  std::vector<Number> values;

 private:
  std::vector<char> encoded() const {
    std::vector<char> bytes(values.size() * size_);
    with_part(type, [&](auto part) {
      auto* next = reinterpret_cast<decltype(part)*>(bytes.data());
      for (const Number& value : values) {
        *next++ = decltype(part)(value.re);
        if (is_complex(type)) *next++ = decltype(part)(value.im);
      }
    });
    return bytes;
  }

  std::vector<double> decoded(const std::vector<char>& bytes) const {
    std::vector<double> parts;
    with_part(type, [&](auto part) {
      for (std::size_t at = 0; at < bytes.size(); at += sizeof part) {
        std::memcpy(static_cast<void*>(&part), &bytes[at], sizeof part);
        parts.push_back(static_cast<double>(part));
      }
    });
    return parts;
  }

  std::size_t size_;
  char *memory_, *data_;
  std::vector<char> bytes_;
};

/// A batch of matrices by columns, of which `operation` has `rows` and `columns`.
struct Matrices : Array {
  Matrices(cudaDataType type, int rows, int columns, cublasOperation_t operation = kN, int padding = 0,
           int batches = 1, int shift = 0)
      : Array(type,
              std::size_t(leading_of(rows, columns, operation, padding)) *
                  (operation == kN ? columns : rows) * batches,
              shift),
        operation(operation),
        leading(leading_of(rows, columns, operation, padding)),
        stride(values.size() / batches) {}

  static int leading_of(int rows, int columns, cublasOperation_t operation, int padding) {
    return std::max(1, (operation == kN ? rows : columns) + padding);
  }
  Number& stored(int row, int column, int batch = 0) {
    return values[batch * stride + column * leading + row];
  }
  Number operator()(int row, int column, int batch = 0) {
    if (operation == kN) return stored(row, column, batch);
    return operation == kT ? stored(column, row, batch) : stored(column, row, batch).conjugate();
  }

  const cublasOperation_t operation;
  const int leading;
  const long long stride;
};

inline Number inner_product(Matrices& a, Matrices& b, int row, int column, int k, int batch = 0) {
  Number sum;
  for (int i = 0; i < k; ++i) sum = sum + a(row, i, batch) * b(i, column, batch);
  return sum;
}

/// BLAS leaves a term out if its factor is 0.
inline Number scaled(Number factor, Number term) {
  return factor.re == 0 && factor.im == 0 ? 0 : factor * term;
}

inline cublasHandle_t handle;
