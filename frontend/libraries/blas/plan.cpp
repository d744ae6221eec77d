#include "frontend/libraries/blas/plan.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cstdint>
#include <vector>

namespace warpsim::libraries {
namespace {

constexpr int kSpan = 128;  // the bytes along k of a tile for Tensor Cores

/// A plan, and the multiplications that an SM makes with it in a cycle.
struct Candidate {
  Plan plan;
  double rate;
};
using Candidates = std::vector<Candidate>;

bool suits_tma(const View& view, int bytes) {
  const Index pitch = lies_along_k(view) ? view.row_stride : view.column_stride;
  if (view.is_array || view.first != 0 || pitch <= 0 || view.batch_stride < 0) return false;
  // wgmma transposes only 16-bit elements.
  if (!lies_along_k(view) && (bytes != 2 || view.row_stride != 1)) return false;
  return (reinterpret_cast<std::intptr_t>(view.data) | pitch * bytes | view.batch_stride * bytes) % 16 == 0;
}

/// A box must lie within one tap, and its corners, offsets and strides have few bits.
bool suits_im2col(const Windows& windows, int bytes) {
  const auto is_near = [](const Sliding& side) {
    return side.stride <= 8 && std::max({std::abs(side.padding), std::abs(last_corner(side)),
                                         (side.taps - 1) * side.dilation}) < 128;
  };
  return windows.channels.value * bytes % kSpan == 0 && is_near(windows.down) && is_near(windows.across);
}

Candidates gemv_plans(const Problem& problem) {
  const int tile_k = 2048 / bytes_of(problem.a_type);
  // Like cuBLAS, it splits only long columns.
  if (!lies_along_k(problem.product.a))
    return {{{.family = Family::Gemv, .tile_m = 32, .tile_n = 1, .tile_k = 4096, .threads = 512}, 32}};
  // A warp for each row, or several if they all have work.
  const int rows = problem.product.k >= 4 * tile_k ? 1 : 4;
  return {{{.family = Family::Gemv, .tile_m = rows, .tile_n = 1, .tile_k = tile_k * 4 / rows, .threads = 128},
           32}};
}

Candidates fma_plans(const Problem& problem) {
  const int bytes = bytes_of(problem.a_type), run = 16 / bytes;
  Candidates all;
  const auto add = [&](int m, int n, int k, int part_m, int part_n, double rate) {
    const int stages = 3;
    const int pipeline = stages * k * (m + n + 2 * run) * bytes, epilogue = m * n / part_n * run * bytes;
    all.push_back({{Family::Fma, m, n, k, part_m, part_n, m / part_m * (n / part_n), stages,
                    std::max(pipeline, epilogue)},
                   rate});
  };
  if (is_complex(problem.a_type)) {
    add(64, 64, 8, 4, 4, 160.0 / bytes);
    add(32, 32, 8, 2, 2, 120.0 / bytes);
    return all;
  }
  add(128, 128, 8, 8, 8, 100);
  add(128, 64, 8, 8, 8, 96);
  add(64, 64, 16, 8, 4, 84);
  add(64, 32, 16, 4, 4, 64);
  add(32, 32, 16, 4, 4, 56);

  return all;
}

Candidates mma_plans(const Problem& problem) {
  const int bytes = bytes_of(problem.a_type), sum_bytes = bytes_of(problem.sum_type());
  const double peak = bytes == 8 ? 96 : 2048.0 / bytes;
  Candidates all;
  const auto add = [&](int m, int n, int warp_m, int warp_n, int most_stages, double share) {
    if (!lies_along_k(problem.product.b) && bytes > 1 && n * bytes < kSpan) return;
    const int stages = std::clamp(gpu().shared_bytes / ((m + n) * kSpan), 2, most_stages);
    all.push_back({{Family::Mma, m, n, kSpan / bytes, warp_m, warp_n, m / warp_m * (n / warp_n) * 32, stages,
                    std::max(stages * (m + n) * kSpan, (m + 4) * n * sum_bytes)},
                   peak * share});
  };
  if (bytes == 8) {
    add(128, 128, 64, 32, 3, 1);
  } else {
    add(128, 256, 64, 64, 3, 1);
    add(128, 128, 64, 64, 3, 0.95);
  }
  add(128, 64, 64, 32, 3, 0.8);
  add(64, 64, 32, 32, 4, 0.65);
  add(64, 32, 32, 16, 6, 0.4);
  return all;
}

Candidates wgmma_plans(const Problem& problem) {
  const Product& product = problem.product;
  const int bytes = bytes_of(problem.a_type);
  Candidates all;
  for (const int m : {64, 128, 192}) {
    for (const int n : {8, 16, 32, 64, 96, 128, 160, 192, 256}) {
      // For TF32 it keeps to the sizes that cuBLAS has.
      if (bytes == 4 && (n < 64 || !std::has_single_bit(1U * m * n))) continue;
      // A warp has registers for 96 sums if there are three warpgroups.
      if ((m == 192 && n > 192) || (!lies_along_k(product.b) && n % 64 != 0)) continue;
      const int spans = bytes <= 2 && m + n <= 128 ? 2 : 1;
      // As in the kernel's Shared: a chunk of sums for each warpgroup, then the stages with their barriers.
      const int chunks = m / 64 * std::min(n, 32) * 68 * 4, stage = (m + n) * spans * kSpan + 16;
      const int stages = std::clamp((gpu().shared_bytes - chunks) / stage, 2, 8);
      // Reading both operands from shared memory holds narrow instructions back.
      const double rate = 4096.0 / bytes * std::min(1.0, 2.0 * n / (64 + n)) * (m == 64 ? 0.9 : 1);
      all.push_back(
          {{Family::Wgmma, m, n, spans * kSpan / bytes, 0, 0, m * 2 + 32, stages, chunks + stages * stage},
           rate});
    }
  }
  return all;
}

Candidates plans_for(const Problem& problem) {
  const Product& product = problem.product;
  const int bytes = bytes_of(problem.a_type);
  const bool is_vector = product.n == 1 && problem.unfolded == Unfolded::None;
  if (is_vector && bytes >= 4) return gemv_plans(problem);
  if (is_complex(problem.a_type) || (problem.a_type == CUDA_R_32F && !problem.allows_tf32))
    return fma_plans(problem);
  // Like cuBLAS, it keeps to mma.sync for a TF32 product that has tiles for under half of the SMs.
  const Index tiles = divide_up(product.m, 64) * divide_up(product.n, 64) * product.batches;
  const bool suits_wgmma = bytes <= 2 || (bytes == 4 && 2 * tiles >= gpu().sm_count);
  if (gpu().architecture.has_wgmma && suits_wgmma && product.k > 0 && suits_tma(product.a, bytes) &&
      suits_tma(product.b, bytes) &&
      (problem.unfolded == Unfolded::None || suits_im2col(product.windows, bytes)))
    return wgmma_plans(problem);
  return is_vector && bytes == 2 ? gemv_plans(problem) : mma_plans(problem);
}

/// Roughly, and only to rank plans: the busiest SM's tiles, each bound by arithmetic or by its operands.
double estimate_cycles(const Problem& problem, const Candidate& candidate) {
  // Bytes in a cycle for one SM: at most; while all read tiles that they share; while all use L2; or DRAM.
  constexpr double kSmBandwidth = 90, kSharedBandwidth = 75, kL2Bandwidth = 40, kDramBandwidth = 13;
  constexpr double kTileCycles = 600, kLaunchCycles = 3500;
  const Plan& plan = candidate.plan;
  const Product& product = problem.product;
  const bool is_wgmma = plan.family == Family::Wgmma, is_mma = plan.family == Family::Mma;
  const double bytes = bytes_of(problem.a_type), area = plan.tile_m * plan.tile_n;
  const double blocks_in_sm = 1.0 * plan.tiles(product) / plan.sm_count;
  const double rounds = divide_up(plan.tiles(product), plan.sm_count);

  // Few warps cannot hide their latencies.
  const double warps = rounds * plan.threads / 32, busy = is_mma ? (6 + warps) / 16 : (2 + warps) / 14;
  const double rate = candidate.rate * (is_wgmma ? 1 : std::min(1.0, busy));
  const double bandwidth = std::min(kSmBandwidth, kL2Bandwidth / std::min(1.0, blocks_in_sm));
  const double fetched = (plan.tile_m + plan.tile_n) * bytes;
  const double depth = divide_up(divide_up(product.k, plan.tile_k), plan.splits) * plan.tile_k;
  const double multiplying = rounds * depth * std::max(area / rate, fetched / kSharedBandwidth);
  // Operands that do not stay in L2 take every plan the same time.
  const double operands = (1.0 * product.m + product.n) * product.k * product.batches * bytes;
  const double streaming = operands > 0.75 * gpu().l2_bytes ? operands / kDramBandwidth / plan.sm_count : 0;

  const double storing =
      rounds * area * bytes_of(plan.splits > 1 ? problem.sum_type() : problem.d_type) / (bandwidth / 2);
  const double starting = is_wgmma || is_mma ? rounds * kTileCycles : 0;
  const double adding =
      plan.splits > 1 ? kLaunchCycles + plan.workspace_bytes(problem) / kL2Bandwidth / plan.sm_count : 0;
  return std::max(multiplying, streaming) + std::min(multiplying, streaming) / 8 + storing + starting +
         adding;
}

}  // namespace

Index Plan::tiles(const Product& product) const {
  return divide_up(product.m, tile_m) * divide_up(product.n, tile_n) * product.batches * splits;
}

Tiling Plan::tiling(const Product& product) const {
  if (tiles(product) > INT_MAX) refuse("a matrix product of over 2^31 tiles");
  const Index down = divide_up(product.m, tile_m), across = divide_up(product.n, tile_n);
  return {.in_matrix = Divisor::of(down * across),
          .in_band = Divisor::of(down * Tiling::kBand),
          .last_band_width = Divisor::of(std::max<Index>(1, across % Tiling::kBand)),
          .splits = Divisor::of(splits),
          .tiles = static_cast<unsigned>(tiles(product)),
          .whole_bands = static_cast<unsigned>(across / Tiling::kBand),
          .steps_in_split = static_cast<unsigned>(divide_up(divide_up(product.k, tile_k), splits))};
}

std::size_t Plan::workspace_bytes(const Problem& problem) const {
  const Product& product = problem.product;
  return splits == 1
             ? 0
             : padded_rows(product) * product.n * product.batches * splits * bytes_of(problem.sum_type());
}

Plan choose_plan(const Problem& problem, const Resources& resources) {
  const int sm_count =
      resources.sm_target > 0 ? std::min(resources.sm_target, gpu().sm_count) : gpu().sm_count;
  Candidates fitting;
  for (Candidate candidate : plans_for(problem)) {
    Plan& plan = candidate.plan;
    plan.sm_count = sm_count;
    if (plan.shared_bytes > gpu().shared_bytes) continue;
    fitting.push_back(candidate);
    const Index steps = divide_up(problem.product.k, plan.tile_k);
    for (const int splits : {2, 3, 4, 6, 8, 12, 16, 32, 64, 128}) {
      if (splits > steps) break;
      // None may be empty.
      plan.splits = static_cast<int>(divide_up(steps, divide_up(steps, splits)));
      if (plan.workspace_bytes(problem) <= resources.workspace_bytes) fitting.push_back(candidate);
    }
  }
  if (fitting.empty()) refuse("cuBLAS on a GPU with too little shared memory for any of its kernels");
  return std::ranges::min(fitting, {}, [&](const Candidate& one) { return estimate_cycles(problem, one); })
      .plan;
}

}  // namespace warpsim::libraries
