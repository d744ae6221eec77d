// What the validation programs share: repeatable inputs, device arrays, and checks that end the program.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <vector>

constexpr unsigned kFullWarp = 0xffffffff;

__host__ __device__ constexpr int divide_up(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}

__device__ inline float warp_sum(float value) {
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_xor_sync(kFullWarp, value, offset);
  return value;
}

inline void require(bool condition, const char* failure) {
  if (condition) return;
  std::fprintf(stderr, "%s\n", failure);
  std::exit(1);
}

inline void cuda_check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

inline int sm_count() {
  int count = 0;
  cuda_check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

/// The program's first argument, or `fallback` without one.
inline int size_argument(int argc, char** argv, int fallback, int multiple) {
  if (argc < 2) return fallback;
  char* end = nullptr;
  const long size = std::strtol(argv[1], &end, 10);
  if (*end == 0 && size > 0 && size <= 16384 && size % multiple == 0) return size;
  std::fprintf(stderr, "the size must be a multiple of %d, from %d to 16384\n", multiple, multiple);
  std::exit(2);
}

/// The same numbers on every host, which the standard distributions do not promise.
class Random {
 public:
  std::uint32_t bits() {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return state_ >> 32;
  }
  int below(int limit) { return std::uint64_t{bits()} * limit >> 32; }
  float between(float low, float high) { return low + (high - low) * ((bits() >> 8) * 0x1p-24f); }

  /// Whole numbers from `low` to `high`, both included. Small ones keep floating-point sums exact.
  template <class T>
  std::vector<T> integers(std::size_t count, int low, int high) {
    std::vector<T> values(count);
    for (T& value : values) value = T(low + below(high - low + 1));
    return values;
  }

  template <class T = float>
  std::vector<T> reals(std::size_t count, float low, float high) {
    std::vector<T> values(count);
    for (T& value : values) value = T(between(low, high));
    return values;
  }

 private:
  std::uint64_t state_ = 1;
};

template <class T>
class DeviceArray {
 public:
  /// Filled with zeros.
  explicit DeviceArray(std::size_t count) : count_(count) {
    cuda_check(cudaMalloc(&data_, bytes()));
    cuda_check(cudaMemset(data_, 0, bytes()));
  }
  explicit DeviceArray(const std::vector<T>& values) : count_(values.size()) {
    cuda_check(cudaMalloc(&data_, bytes()));
    cuda_check(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  operator T*() const { return data_; }
  T* data() const { return data_; }
  /// The same memory in wider elements, for vector loads and stores.
  template <class Wide>
  Wide* as() const {
    return reinterpret_cast<Wide*>(data_);
  }

  /// Waits for the kernels launched so far, and ends the program if one failed.
  std::vector<T> to_host() const {
    cuda_check(cudaGetLastError());
    std::vector<T> values(count_);
    cuda_check(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  std::size_t bytes() const { return count_ * sizeof(T); }

  T* data_ = nullptr;
  std::size_t count_;
};

/// Ends the program unless `actual` is within `tolerance` of `expected`; relatively so where that exceeds 1.
inline void check_value(const char* what, std::size_t index, double actual, double expected,
                        double tolerance = 0) {
  if (actual == expected || std::abs(actual - expected) <= tolerance * std::fmax(1, std::abs(expected)))
    return;
  std::fprintf(stderr, "%s: element %zu is %.10g, expected %.10g\n", what, index, actual, expected);
  std::exit(1);
}

/// Widens any number, the 16-bit floats included.
template <class T>
double as_double(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else {
    return float(value);
  }
}

/// Compares every element with `expected(index)`, called in order.
template <class T, class Expected>
void check(const char* what, const DeviceArray<T>& array, Expected expected, double tolerance = 0) {
  const std::vector<T> actual = array.to_host();
  for (std::size_t i = 0; i < actual.size(); ++i) {
    check_value(what, i, as_double(actual[i]), as_double(expected(i)), tolerance);
  }
  std::printf("%s: correct\n", what);
}

template <class T, class U>
void check(const char* what, const DeviceArray<T>& array, const std::vector<U>& expected,
           double tolerance = 0) {
  check(what, array, [&](std::size_t i) { return expected.at(i); }, tolerance);
}

/// `matrix`, stored by rows, as stored by columns.
template <class T>
std::vector<T> transposed(const std::vector<T>& matrix, std::size_t rows, std::size_t columns) {
  std::vector<T> result(matrix.size());
  for (std::size_t i = 0; i < matrix.size(); ++i) result[i % columns * rows + i / columns] = matrix[i];
  return result;
}

/// Small whole numbers as another type. A table spares the host's slow conversions to narrow floats.
template <class T>
std::vector<T> converted(const std::vector<std::int8_t>& numbers) {
  std::vector<T> table, result(numbers.size());
  for (int number = -128; number < 128; ++number) table.push_back(T(float(number)));
  for (std::size_t i = 0; i < numbers.size(); ++i) result[i] = table[numbers[i] + 128];
  return result;
}

/// Freivalds' test that c (m x n) = a (m x k) b (k x n), all by rows and holding small whole numbers.
/// It sees an error in any element, at the cost of reading each matrix once.
template <class A, class B, class C>
void check_product(const char* what, const std::vector<A>& a, const std::vector<B>& b,
                   const DeviceArray<C>& product, std::size_t m, std::size_t n, std::size_t k) {
  const auto times = [](const auto& matrix, std::size_t rows, const std::vector<double>& vector) {
    std::vector<double> result(rows);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < vector.size(); ++i) {
        result[row] += as_double(matrix[row * vector.size() + i]) * vector[i];
      }
    }
    return result;
  };
  const std::vector<double> probe = Random().integers<double>(n, 1, 1000);
  const std::vector<double> actual = times(product.to_host(), m, probe);
  const std::vector<double> expected = times(a, m, times(b, k, probe));
  for (std::size_t row = 0; row < m; ++row) check_value(what, row, actual[row], expected[row]);
  std::printf("%s: correct\n", what);
}
