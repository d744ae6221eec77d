// Attention by its definition, to check the fast kernels against.
#pragma once

#include <cuda_fp16.h>

#include "harness.cuh"

/// softmax(scale * keys * query) * values, for `length` keys and values of `width` elements each.
inline std::vector<double> attend(const half* query, const half* keys, const half* values, int length,
                                  int width, double scale) {
  std::vector<double> result(width);
  double total = 0;
  for (int position = 0; position < length; ++position) {
    double score = 0;
    for (int i = 0; i < width; ++i) score += float(query[i]) * float(keys[position * width + i]);
    const double weight = std::exp(scale * score);
    total += weight;
    for (int i = 0; i < width; ++i) result[i] += weight * float(values[position * width + i]);
  }
  for (double& element : result) element /= total;
  return result;
}

/// For heads of `length` queries each. Checks a row from nearly every tile, and from every position within
/// one.
inline void check_attention(const char* what, const std::vector<half>& queries, const std::vector<half>& keys,
                            const std::vector<half>& values, const DeviceArray<half>& out, int length,
                            int width, int tile, double scale) {
  const auto actual = out.to_host();
  for (std::size_t row = 0; row < queries.size() / width; row += tile + 1) {
    const std::size_t head = row / length * length * width;
    const auto expected = attend(&queries[row * width], &keys[head], &values[head], length, width, scale);
    for (int i = 0; i < width; ++i)
      check_value(what, row * width + i, float(actual[row * width + i]), expected[i], 2e-3);
  }
  std::printf("%s: correct\n", what);
}
