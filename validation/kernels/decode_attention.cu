// One new token of each sequence attends to its paged KV cache. The sequences differ in length.
// Family: inference
#include <utility>

#include "attention.cuh"

constexpr int kWidth = 128;  // of a head
constexpr int kPage = 16;    // positions
constexpr int kMostPages = 32, kWarps = 8;
constexpr float kScale = 0.088388f;

__device__ float4 load_four(const half* row) {
  const uint2 bits = reinterpret_cast<const uint2*>(row)[threadIdx.x];
  const float2 low = __half22float2(reinterpret_cast<const half2&>(bits.x));
  const float2 high = __half22float2(reinterpret_cast<const half2&>(bits.y));
  return {low.x, low.y, high.x, high.y};
}

/// A block for each head of each sequence. Its warps share out the positions, then merge their results.
__global__ void decode_attention(const int* lengths, const int* page_table, const half* queries,
                                 const half* keys, const half* values, float* out) {
  __shared__ __align__(16) float warp_sums[kWarps][kWidth];
  __shared__ float warp_largest[kWarps], warp_totals[kWarps];
  const int head = blockIdx.x, warp = threadIdx.y;
  const float4 query = load_four(queries + head * kWidth);
  float4 sum = {};
  float largest = -INFINITY, total = 0;
  for (int position = warp; position < lengths[head]; position += kWarps) {
    const int row = page_table[head * kMostPages + position / kPage] * kPage + position % kPage;
    const float4 key = load_four(keys + row * kWidth), value = load_four(values + row * kWidth);
    const float score =
        kScale * warp_sum(query.x * key.x + query.y * key.y + query.z * key.z + query.w * key.w);
    const float top = fmaxf(largest, score), shrink = __expf(largest - top), weight = __expf(score - top);
    sum = {sum.x * shrink + weight * value.x, sum.y * shrink + weight * value.y,
           sum.z * shrink + weight * value.z, sum.w * shrink + weight * value.w};
    total = total * shrink + weight;
    largest = top;
  }
  reinterpret_cast<float4*>(warp_sums[warp])[threadIdx.x] = sum;
  if (threadIdx.x == 0) {
    warp_largest[warp] = largest;
    warp_totals[warp] = total;
  }
  __syncthreads();

  const int element = warp * 32 + threadIdx.x;
  if (element >= kWidth) return;
  for (float other : warp_largest) largest = fmaxf(largest, other);
  float merged = total = 0;
  for (int other = 0; other < kWarps; ++other) {
    const float weight = __expf(warp_largest[other] - largest);
    merged += weight * warp_sums[other][element];
    total += weight * warp_totals[other];
  }
  out[head * kWidth + element] = merged / total;
}

int main() {
  const int heads = 128, pages = heads * kMostPages, page_size = kPage * kWidth;
  Random random;
  const auto lengths = random.integers<int>(heads, 200, kMostPages * kPage);
  const auto queries = random.reals<half>(heads * kWidth, -3, 3);
  const auto keys = random.reals<half>(pages * page_size, -3, 3),
             values = random.reals<half>(keys.size(), -1, 1);
  std::vector<int> page_table(pages);
  for (int page = 0; page < pages; ++page) {
    page_table[page] = page;
    std::swap(page_table[page], page_table[random.below(page + 1)]);
  }
  DeviceArray<int> device_lengths(lengths), device_table(page_table);
  DeviceArray<half> device_queries(queries), device_keys(keys), device_values(values);
  DeviceArray<float> out(queries.size());

  decode_attention<<<heads, dim3(32, kWarps)>>>(device_lengths, device_table, device_queries, device_keys,
                                                device_values, out);
  std::vector<double> expected;
  for (int head = 0; head < heads; ++head) {
    std::vector<half> own_keys, own_values;
    for (int page = 0; page < kMostPages; ++page) {
      const int first = page_table[head * kMostPages + page] * page_size;
      own_keys.insert(own_keys.end(), &keys[first], &keys[first] + page_size);
      own_values.insert(own_values.end(), &values[first], &values[first] + page_size);
    }
    const auto row =
        attend(&queries[head * kWidth], own_keys.data(), own_values.data(), lengths[head], kWidth, kScale);
    expected.insert(expected.end(), row.begin(), row.end());
  }
  check("decode_attention", out, expected, 1e-4);
}
