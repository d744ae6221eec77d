// Sums each pixel with those above and below it. One warp keeps four tiles coming through TMA, which fills
// the rows beyond the image with zeros; eight warps add, and TMA stores their results.
// Family: hopper
// Polls or races: sum_rows
#include "hopper.cuh"

constexpr int kRows = 32, kColumns = 128, kWarps = 8, kThreads = 32 * kWarps;

struct Shared {
  int4 results[2][kRows][kColumns / 4];
  Pipeline<int4[kRows + 2][kColumns / 4], 4> tiles;
};

__global__ void __launch_bounds__(kThreads + 32)
    sum_rows(int across, int tiles, const __grid_constant__ CUtensorMap in,
             const __grid_constant__ CUtensorMap out) {
  Shared& shared = dynamic_shared<Shared>();
  if (threadIdx.x == 0) shared.tiles.init(kWarps);
  __syncthreads();
  if (threadIdx.x > kThreads) return;

  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (int tile = blockIdx.x, turn = 0; tile < tiles; tile += gridDim.x, ++turn) {
    const int x = tile % across * kColumns, y = tile / across * kRows;
    if (warp == kWarps) {
      shared.tiles.produce(turn, [&](auto& rows, Mbarrier& full) { load_tile(rows, in, x, y - 1, full); });
      continue;
    }
    const auto& rows = shared.tiles.consume(turn);
    for (int row = warp; row < kRows; row += kWarps) {
      const int4 a = rows[row][lane], b = rows[row + 1][lane], c = rows[row + 2][lane];
      shared.results[turn % 2][row][lane] = {a.x + b.x + c.x, a.y + b.y + c.y, a.z + b.z + c.z,
                                             a.w + b.w + c.w};
    }
    fence_async();
    __syncwarp();
    if (lane == 0) shared.tiles.release(turn);
    // The other buffer is free once the store of the turn before has read it.
    if (threadIdx.x == 0) commit_stores<0>();
    sync_threads(1, kThreads);
    if (threadIdx.x == 0) store_tile(out, x, y, shared.results[turn % 2]);
  }
  if (threadIdx.x == 0) commit_stores<0>();
}

int main() {
  const int height = 3000, width = 2048, across = width / kColumns;
  const auto image = Random().integers<int>(height * width, 0, 255);
  DeviceArray<int> in(image), out(image.size());

  launch(sum_rows, sm_count(), 0, kThreads + 32, sizeof(Shared), across, across * divide_up(height, kRows),
         matrix_map(in.data(), height, width, kRows + 2, kColumns, false),
         matrix_map(out.data(), height, width, kRows, kColumns, false));
  check("sum_rows", out, [&](int i) {
    return image[i] + (i >= width ? image[i - width] : 0) + (i < (height - 1) * width ? image[i + width] : 0);
  });
}
