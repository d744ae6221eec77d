// A matrix product on Hopper with one, two and four buffers between a producer warp and two consumer groups.
// Polls or races: staged_product
#include "../../validation/kernels/warpgroup.cuh"

constexpr int kTile = 128, kConsumers = 2, kThreads = kConsumers * kWarpgroup + 32;

struct Tiles {
  half a[kTile][kSpan], b[kTile][kSpan];
};

/// `b` is stored by columns.
template <int kStages>
__global__ void __launch_bounds__(kThreads)
    staged_product(int n, int turns, const __grid_constant__ CUtensorMap a,
                   const __grid_constant__ CUtensorMap b, float* c) {
  auto& pipeline = dynamic_shared<Pipeline<Tiles, kStages>>();
  if (threadIdx.x == 0) pipeline.init(kConsumers);
  __syncthreads();
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  const int group = __shfl_sync(kFullWarp, threadIdx.x / kWarpgroup, 0);

  if (group == kConsumers) {
    for (int turn = 0; turn < turns && threadIdx.x % 32 == 0; ++turn) {
      pipeline.produce(turn, [&](Tiles& tiles, Mbarrier& full) {
        load_tile(tiles.a, a, turn * kSpan, top, full);
        load_tile(tiles.b, b, turn * kSpan, left, full);
      });
    }
    return;
  }

  Sums sums;
  for (int turn = 0; turn < turns; ++turn) {
    const Tiles& tiles = pipeline.consume(turn);
    begin_products();
#pragma unroll
    for (int k = 0; k < kSpan; k += 16)
      sums.multiply(describe(&tiles.a[group * 64][k]), describe(&tiles.b[0][k]), turn + k > 0);
    commit_products();
    wait_for_products<0>();
    if (threadIdx.x % kWarpgroup == 0) pipeline.release(turn);
  }

  sums.pin();
  float* corner = c + (top + group * 64 + Sums::first_row()) * n + left + Sums::first_column();
#pragma unroll
  for (int j = 0; j < 32; ++j)
    *reinterpret_cast<float2*>(corner + j % 2 * 8 * n + j / 2 * 8) = {sums.at[2 * j], sums.at[2 * j + 1]};
}

template <int... kStages>
void multiply() {
  const int n = 512, depth = 2048;
  Random random;
  const auto a = random.integers<std::int8_t>(n * depth, -4, 4),
             b = random.integers<std::int8_t>(depth * n, -4, 4);
  DeviceArray<half> device_a(converted<half>(a)), device_b(converted<half>(transposed(b, depth, n)));
  for (const auto [kernel, shared] :
       {std::pair{staged_product<kStages>, sizeof(Pipeline<Tiles, kStages>)}...}) {
    DeviceArray<float> c(n * n);
    launch(kernel, dim3(n / kTile, n / kTile), 0, kThreads, shared, n, depth / kSpan,
           matrix_map(device_a.data(), n, depth, kTile, kSpan, true),
           matrix_map(device_b.data(), n, depth, kTile, kSpan, true), c.data());
    check_product("staged_product", a, b, c, n, n, depth);
  }
}

int main() { multiply<1, 2, 4>(); }
