// One layer's attention for two decode steps of a batch. Both read the same 48 MiB of keys and values, so the
// second finds in L2 whatever the first left there.
#include "../../validation/kernels/attention.cuh"

constexpr int kHeads = 48 * 8;  // of all sequences together
constexpr int kLength = 256, kWidth = 128;
constexpr int kLanes = kWidth / 8;  // that share a position, with 16 bytes each
constexpr int kGroups = 16, kInFlight = 4;
constexpr float kScale = 0.088388f;

struct __align__(16) Eight {
  half at[8];
};

/// A block for each head. Its half-warps share out the positions, then merge their results.
__device__ void attend_to_cache(const Eight* queries, const Eight* keys, const Eight* values, float* out) {
  __shared__ float sums[kGroups][8][kLanes], largests[kGroups], totals[kGroups];
  const int lane = threadIdx.x % kLanes, group = threadIdx.x / kLanes;
  const Eight query = queries[blockIdx.x * kLanes + lane];
  float sum[8] = {}, largest = -INFINITY, total = 0;
#pragma unroll 1
  for (int first = group; first < kLength; first += kGroups * kInFlight) {
    Eight key[kInFlight], value[kInFlight];
    for (int i = 0; i < kInFlight; ++i) {
      const int at = (blockIdx.x * kLength + first + i * kGroups) * kLanes + lane;
      key[i] = keys[at];
      value[i] = values[at];
    }
    for (int i = 0; i < kInFlight; ++i) {
      float score = 0;
      for (int j = 0; j < 8; ++j) score += float(query.at[j]) * float(key[i].at[j]);
      for (int offset = kLanes / 2; offset > 0; offset /= 2)
        score += __shfl_xor_sync(kFullWarp, score, offset);
      const float top = fmaxf(largest, kScale * score);
      const float shrink = __expf(largest - top), weight = __expf(kScale * score - top);
      for (int j = 0; j < 8; ++j) sum[j] = sum[j] * shrink + weight * float(value[i].at[j]);
      total = total * shrink + weight;
      largest = top;
    }
  }
  for (int j = 0; j < 8; ++j) sums[group][j][lane] = sum[j];
  largests[group] = largest;
  totals[group] = total;
  __syncthreads();

  if (group >= 8) return;
  for (const float other : largests) largest = fmaxf(largest, other);
  float merged = total = 0;
  for (int other = 0; other < kGroups; ++other) {
    const float weight = __expf(largests[other] - largest);
    merged += weight * sums[other][group][lane];
    total += weight * totals[other];
  }
  out[blockIdx.x * kWidth + lane * 8 + group] = merged / total;
}

// Two names for one kernel, so that reports tell the steps apart.
__global__ void cold_step(const Eight* queries, const Eight* keys, const Eight* values, float* out) {
  attend_to_cache(queries, keys, values, out);
}
__global__ void warm_step(const Eight* queries, const Eight* keys, const Eight* values, float* out) {
  attend_to_cache(queries, keys, values, out);
}

int main() {
  Random random;
  const auto queries = random.reals<half>(kHeads * kWidth, -3, 3);
  const auto keys = random.reals<half>(kHeads * kLength * kWidth, -3, 3);
  const auto values = random.reals<half>(keys.size(), -1, 1);
  DeviceArray<half> device_queries(queries), device_keys(keys), device_values(values);
  DeviceArray<float> out(queries.size());
  for (const auto step : {cold_step, warm_step}) {
    step<<<kHeads, kGroups * kLanes>>>(device_queries.as<Eight>(), device_keys.as<Eight>(),
                                       device_values.as<Eight>(), out);
  }

  std::vector<double> expected;
  for (int head = 0; head < kHeads; ++head) {
    const int first = head * kLength * kWidth;
    const auto row = attend(&queries[head * kWidth], &keys[first], &values[first], kLength, kWidth, kScale);
    expected.insert(expected.end(), row.begin(), row.end());
  }
  check("decode", out, expected, 1e-4);
}
