// Decode attention over sequences of very different lengths: a block for each sequence, and then, in the
// style of Stream-K, an equal share of all positions for one block on each SM.
#include <algorithm>

#include "../../validation/kernels/harness.cuh"

constexpr int kWidth = 32;  // of a head: an element for each lane
constexpr int kWarps = 8, kSms = 132;

/// Some positions of one sequence. All sequences lie end to end.
struct Piece {
  int sequence, begin, end;
};

/// The scores are small here, so softmax needs no running maximum, and the pieces' sums simply add up.
__global__ void attend(const int* first_piece, const Piece* pieces, const float* queries, const float* keys,
                       const float* values, float* sums, float* totals) {
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int number = first_piece[blockIdx.x]; number < first_piece[blockIdx.x + 1]; ++number) {
    const Piece piece = pieces[number];
    const float query = queries[piece.sequence * kWidth + lane];
    float sum = 0, total = 0;
    for (int position = piece.begin + warp; position < piece.end; position += kWarps) {
      const float key = keys[position * kWidth + lane], value = values[position * kWidth + lane];
      const float weight = __expf(warp_sum(query * key));
      sum += weight * value;
      total += weight;
    }
    atomicAdd(&sums[piece.sequence * kWidth + lane], sum);
    if (lane == 0) atomicAdd(&totals[piece.sequence], total);
  }
}

int main() {
  const int sequences = 128;
  Random random;
  std::vector<int> starts{0};
  for (int i = 0; i < sequences; ++i)
    starts.push_back(starts.back() + (i % 37 == 20 ? 600 + random.below(500) : 32 + random.below(160)));
  const int positions = starts.back();
  const auto queries = random.reals(sequences * kWidth, -0.5, 0.5);
  const auto keys = random.reals(positions * kWidth, -1, 1), values = random.reals(keys.size(), -1, 1);
  DeviceArray<float> device_queries(queries), device_keys(keys), device_values(values);

  std::vector<double> sums(queries.size()), totals(sequences);
  for (int sequence = 0; sequence < sequences; ++sequence) {
    for (int position = starts[sequence]; position < starts[sequence + 1]; ++position) {
      double score = 0;
      for (int i = 0; i < kWidth; ++i) score += queries[sequence * kWidth + i] * keys[position * kWidth + i];
      totals[sequence] += std::exp(score);
      for (int i = 0; i < kWidth; ++i)
        sums[sequence * kWidth + i] += std::exp(score) * values[position * kWidth + i];
    }
  }

  std::vector<int> equal_shares;
  for (int sm = 0; sm <= kSms; ++sm) equal_shares.push_back(positions * sm / kSms);
  for (const std::vector<int>& bounds : {starts, equal_shares}) {
    std::vector<Piece> pieces;
    std::vector<int> first_piece{0};
    for (std::size_t block = 0; block + 1 < bounds.size(); ++block) {
      for (int sequence = 0; sequence < sequences; ++sequence) {
        const Piece piece{sequence, std::max(starts[sequence], bounds[block]),
                          std::min(starts[sequence + 1], bounds[block + 1])};
        if (piece.begin < piece.end) pieces.push_back(piece);
      }
      first_piece.push_back(pieces.size());
    }
    DeviceArray<int> device_first(first_piece);
    DeviceArray<Piece> device_pieces(pieces);
    DeviceArray<float> device_sums(sums.size()), device_totals(totals.size());
    attend<<<bounds.size() - 1, 32 * kWarps>>>(device_first, device_pieces, device_queries, device_keys,
                                               device_values, device_sums, device_totals);
    check("sums", device_sums, sums, 1e-3);
    check("totals", device_totals, totals, 1e-3);
  }
}
