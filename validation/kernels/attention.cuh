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
