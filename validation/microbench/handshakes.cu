// The small steps around asynchronous work: mbarriers, fences, setmaxnreg, and what TMA needs for each copy.
// Polls or races: own_barrier, hand_over, small_copies, many_maps, image_rows
#include "../kernels/warpgroup.cuh"
#include "microbench.cuh"

constexpr int kColumns = 1024, kRows = 256, kMaps = 128, kTogether = 16;

struct Shared {
  char tiles[kTogether][8192];
  Mbarrier barriers[2];
};

__device__ Shared& prepared() {
  Shared& shared = dynamic_shared<Shared>();
  if (threadIdx.x < 2) shared.barriers[threadIdx.x].init(1);
  __syncthreads();
  return shared;
}

template <bool Arrives>
__global__ void own_barrier(int steps) {
  Mbarrier& barrier = prepared().barriers[0];
#pragma unroll 8
  for (int step = 0; step < steps; ++step) {
    if (Arrives) barrier.arrive();
    barrier.wait(Arrives ? step : -1);
  }
}

/// Two warps wake each other in turn.
__global__ void hand_over(int steps) {
  Mbarrier* barriers = prepared().barriers;
  if (threadIdx.x % 32 != 0) return;
  const int warp = threadIdx.x / 32;
  if (warp == 0) barriers[0].arrive();
#pragma unroll 8
  for (int step = 0; step < steps; ++step) {
    barriers[warp].wait(step);
    barriers[1 - warp].arrive();
  }
}

enum Fence { kProxy, kRelease };

template <Fence Kind, bool Stores>
__global__ void fence(int steps, int* data) {
#pragma unroll 8
  for (int step = 0; step < steps; ++step) {
    if (Stores && Kind == kProxy) dynamic_shared<volatile int>() = step;
    if (Stores && Kind != kProxy) data[step * 1056 % (kRows * kColumns)] = 0;
    if (Kind == kProxy) fence_async();
    if (Kind == kRelease) asm volatile("fence.acq_rel.gpu;" ::: "memory");
  }
}

__global__ void __launch_bounds__(3 * kWarpgroup, 1) trade_registers(int steps) {
#pragma unroll 4
  for (int step = 0; step < steps; ++step) {
    lower_registers<40>();
    raise_registers<56>();
  }
}

/// `Together` copies of a box, each from other lines, and then a wait for them all.
template <int Together, int RowBytes, int Rows, int Top>
__global__ void small_copies(int steps, const __grid_constant__ CUtensorMap map) {
  Shared& shared = prepared();
  for (int step = 0; step < steps; ++step) {
    shared.barriers[0].arrive_expecting(Together * RowBytes * Rows);
#pragma unroll
    for (int i = 0; i < Together; ++i)
      load_tile(shared.tiles[i], map, (step + i) % 16 * 64, Top, shared.barriers[0]);
    shared.barriers[0].wait(step);
  }
}

/// One copy at a time, through `Count` maps in turn.
template <int Count>
__global__ void many_maps(int steps, const CUtensorMap* maps) {
  Shared& shared = prepared();
  for (int step = 0; step < steps; ++step) {
    shared.barriers[0].arrive_expecting(16);
    load_tile(shared.tiles, maps[step % Count], 0, 0, shared.barriers[0]);
    shared.barriers[0].wait(step);
  }
}

/// Im2col copies of 64 pixels of 128 bytes.
__global__ void image_rows(int steps, const __grid_constant__ CUtensorMap map) {
  Shared& shared = prepared();
  for (int step = 0; step < steps; ++step) {
    shared.barriers[0].arrive_expecting(sizeof shared.tiles);
#pragma unroll
    for (int i = 0; i < kTogether; ++i) {
      asm volatile(
          "cp.async.bulk.tensor.4d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes"
          " [%0], [%1, {%2, 0, 0, 0}], [%3], {0, 0};" ::"r"(shared_address(shared.tiles[i])),
          "l"(&map), "r"(i * 32), "r"(shared_address(shared.barriers))
          : "memory");
    }
    shared.barriers[0].wait(step);
  }
}

CUtensorMap image_map(int* data) {
  const cuuint64_t sizes[]{kColumns, 14, 14, 1}, strides[]{4 * kColumns, 56 * kColumns, 784 * kColumns};
  const cuuint32_t steps[]{1, 1, 1, 1};
  const int corner[]{0, 0};
  CUtensorMap map;
  require(cuTensorMapEncodeIm2col(&map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, data, sizes, strides, corner,
                                  corner, 32, 64, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                                  CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                                  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS,
          "cannot make a tensor map");
  return map;
}

int main() {
  DeviceArray<int> matrix(kRows * kColumns);
  const auto run = [](auto kernel, int threads, int steps, const auto&... arguments) {
    launch(kernel, 1, 0, threads, sizeof(Shared), steps, arguments...);
  };
  const auto box = [&](int row_bytes, int rows) {
    return matrix_map(matrix.data(), kRows, kColumns, rows, row_bytes / 4, row_bytes == 128);
  };
  run(own_barrier<false>, 1, 1024);
  run(own_barrier<true>, 1, 1024);
  run(hand_over, 64, 512);
  run(fence<kProxy, false>, 32, 1024, matrix.data());
  run(fence<kProxy, true>, 256, 1024, matrix.data());
  run(fence<kRelease, false>, 1, 256, matrix.data());
  run(fence<kRelease, true>, 1, 128, matrix.data());
  run(trade_registers, 3 * kWarpgroup, 512);
  run(small_copies<1, 16, 1, 0>, 1, 512, box(16, 1));
  run(small_copies<kTogether, 16, 1, 0>, 1, 128, box(16, 1));
  run(small_copies<kTogether, 128, 16, 0>, 1, 128, box(128, 16));
  run(small_copies<kTogether, 128, 64, 0>, 1, 64, box(128, 64));
  run(small_copies<kTogether, 128, 64, kRows - 1>, 1, 64, box(128, 64));
  run(image_rows, 1, 64, image_map(matrix));
  DeviceArray<CUtensorMap> maps(std::vector<CUtensorMap>(kMaps, box(16, 1)));
  for (const auto kernel : {many_maps<8>, many_maps<32>, many_maps<kMaps>})
    run(kernel, 1, 512, maps.as<const CUtensorMap>());
  finish();
}
