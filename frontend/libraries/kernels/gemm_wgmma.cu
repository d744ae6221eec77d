// A product on Hopper: one thread loads tiles through TMA, and a warpgroup multiplies each 64 rows of them.
// Blocks stay for tile after tile. They need no multicast, since neighbours' reads share their trips to L2.
// Defined by the host: A_TYPE; WGMMA, the instruction, and SUMS, its outputs; TILE_M, TILE_N, TILE_K,
// THREADS and STAGES; A_ALONG_K and B_ALONG_K.
#include "async_copy.cuh"
#include "epilogue.cuh"
#include "windows.cuh"

constexpr int kSpan = 128, kWarpgroup = 128, kConsumers = TILE_M / 64;
/// A stage has one or two spans along k. With narrow tiles, two hide the time that handing a stage over
/// takes.
constexpr int kSpanK = kSpan / sizeof(A_TYPE), kSpans = TILE_K / kSpanK;
/// Sums leave through shared memory, so many columns at a time.
constexpr int kChunk = TILE_N < 32 ? TILE_N : 32, kPitch = 64 + 4;

struct alignas(64) TensorMap {
  char bytes[128];
};

struct Barrier {
  unsigned long long state;

  __device__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals));
  }
  __device__ void expect(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)), "r"(bytes)
                 : "memory");
  }
  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }
  __device__ void wait(unsigned parity) {
    asm volatile(
        "{ .reg .pred ended; again: mbarrier.try_wait.parity.shared.b64 ended, [%0], %1;"
        "@!ended bra again; }" ::"r"(shared_address(this)),
        "r"(parity)
        : "memory");
  }
};

struct Shared {
  struct {
    char a[TILE_M * kSpan], b[TILE_N * kSpan];
  } stages[STAGES][kSpans];
  Sum chunks[kConsumers][kChunk * kPitch];
  Barrier full[STAGES], empty[STAGES];
};

struct Turn {
  unsigned stage = 0, parity = 0;

  __device__ void advance() {
    if (++stage == STAGES) stage = 0, parity ^= 1;
  }
};

/// A box of unfolded images, which lies within one tap.
__device__ void load_windows(char* box, const TensorMap& map, const Windows& windows, int line, int along,
                             int group, Barrier& full) {
  const Window window(windows, line);
  const Tap tap(windows, along);
  // Beyond the last tap it reads channels that do not exist, and so gets zeros.
  const bool is_beyond = along >= windows.down.taps * windows.across.taps * windows.channels.value;
  asm volatile(
      "cp.async.bulk.tensor.4d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4, %5}], [%6], {%7, %8};" ::"r"(shared_address(box)),
      "l"(&map), "r"(is_beyond ? -kSpanK : int(group * windows.channels.value + tap.channel)), "r"(window.x),
      "r"(window.y), "r"(window.image), "r"(shared_address(&full)), "h"(short(tap.x)), "h"(short(tap.y))
      : "memory");
}

/// Loads `kRows` rows of an operand.
template <int kRows, bool kAlongK, bool kUnfolds>
__device__ void load(char* tile, const TensorMap& map, const Windows& windows, int row, int k, int batch,
                     Barrier& full) {
#pragma unroll
  for (int first = 0; first < kRows; first += kAlongK ? kRows : 64) {
    const int along = kAlongK ? k : row + first, line = kAlongK ? row : k;
    if constexpr (kUnfolds) {
      load_windows(tile + first * kSpan, map, windows, line, along, batch, full);
    } else {
      asm volatile(
          "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
          " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(tile + first * kSpan)),
          "l"(&map), "r"(along), "r"(line), "r"(batch), "r"(shared_address(&full))
          : "memory");
    }
  }
}

/// The descriptor of a swizzled tile, at one of the four instructions that cover its k.
template <bool kAlongK>
__device__ unsigned long long describe(const char* tile, int quarter) {
  constexpr unsigned long long kSwizzle = 1ULL << 62, kNextLines = 8 * kSpan, kNextRows = 64 * kSpan;
  const unsigned low = shared_address(tile) % 0x40000 / 16 + quarter * (kAlongK ? 32 : 16 * kSpan) / 16 +
                       (kNextRows / 16 << 16);
  return kSwizzle | kNextLines / 16 << 32 | low;
}

__device__ void multiply_tile(Shared& shared, Turn& turn, int group, int steps, Sum (&sums)[TILE_N / 2]) {
  const unsigned thread = threadIdx.x % kWarpgroup;
  unsigned previous = 0;
#pragma unroll 1
  for (int step = 0; step < steps; ++step, turn.advance()) {
    shared.full[turn.stage].wait(turn.parity);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int i = 0; i < 4 * kSpans; ++i) {
      const auto& span = shared.stages[turn.stage][i / 4];
      asm volatile(WGMMA
                   : SUMS
                   : "l"(describe<A_ALONG_K>(span.a + group * 64 * kSpan, i % 4)),
                     "l"(describe<B_ALONG_K>(span.b, i % 4)), "r"(i == 0 ? step : 1));
    }
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
    if (step > 0 && thread == 0) shared.empty[previous].arrive();
    previous = turn.stage;
  }
  asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS::"memory");
  if (thread == 0) shared.empty[previous].arrive();
}

__device__ void finish_tile(TileEpilogue& epilogue, Sum* chunk, int group, int top, int left,
                            const Sum (&sums)[TILE_N / 2]) {
  const unsigned thread = threadIdx.x % kWarpgroup;
  const auto sync = [&] { asm volatile("bar.sync %0, %1;" ::"r"(group + 1), "n"(kWarpgroup) : "memory"); };
  Sum* const own =
      chunk + thread % 4 * 2 * kPitch + TileEpilogue::staged_row<64>(thread / 32 * 16 + thread % 32 / 4);
#pragma unroll 1
  for (int first = 0; first < TILE_N; first += kChunk) {
    // Registers can only be named by constants.
#pragma unroll
    for (int known = 0; known < TILE_N; known += kChunk) {
      if (known != first) continue;
#pragma unroll
      for (int i = 0; i < kChunk / 2; ++i)
        own[(i / 4 * 8 + i % 2) * kPitch + TileEpilogue::staged_row<64>(i / 2 % 2 * 8)] = sums[known / 2 + i];
    }
    sync();
    epilogue.finish_tile<64, kChunk, kWarpgroup>(chunk, thread, top, left + first);
    sync();
  }
}

/// Calls `use(place)` for each of the block's tiles.
template <class Use>
__device__ void for_each_tile(const Product& product, Use use) {
#pragma unroll 1
  for (unsigned tile = blockIdx.x; tile < product.tiling.tiles; tile += gridDim.x)
    use(Place(product, tile, TILE_M, TILE_N, TILE_K));
}

/// True in one lane. Unlike a test of the lane's number, it lets the compiler keep to uniform registers.
__device__ bool is_elected() {
  unsigned elected;
  asm volatile("{ .reg .pred one; elect.sync _|one, -1; selp.u32 %0, 1, 0, one; }" : "=r"(elected));
  return elected != 0;
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    KERNEL(const __grid_constant__ Product product, const __grid_constant__ TensorMap a,
           const __grid_constant__ TensorMap b) {
  Shared& shared = *reinterpret_cast<Shared*>(shared_memory);
  const int group = __shfl_sync(~0U, threadIdx.x / kWarpgroup, 0);
  if (group == kConsumers && is_elected()) {
    asm volatile("prefetch.tensormap [%0]; prefetch.tensormap [%1];" ::"l"(&a), "l"(&b));
#pragma unroll
    for (int stage = 0; stage < STAGES; ++stage) {
      shared.full[stage].init(1);
      shared.empty[stage].init(kConsumers);
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
  __syncthreads();

  Turn turn;
  if (group < kConsumers) {
    for_each_tile(product, [&](const Place& place) {
      Sum sums[TILE_N / 2];
      TileEpilogue epilogue(product, place.matrix);
      multiply_tile(shared, turn, group, place.steps, sums);
      finish_tile(epilogue, shared.chunks[group], group, place.top + group * 64, place.left, sums);
    });
  } else if (is_elected()) {
    for_each_tile(product, [&](const Place& place) {
#pragma unroll 1
      for (int step = place.first_step; step < place.first_step + place.steps; ++step, turn.advance()) {
        Barrier& full = shared.full[turn.stage];
        shared.empty[turn.stage].wait(turn.parity ^ 1);
        full.expect(sizeof shared.stages[0]);
#pragma unroll
        for (int i = 0; i < kSpans; ++i) {
          auto& span = shared.stages[turn.stage][i];
          const int k = step * TILE_K + i * kSpanK;
          load<TILE_M, A_ALONG_K, UNFOLDS_A>(span.a, a, product.windows, place.top, k,
                                             product.a.batch_stride == 0 ? 0 : place.batch, full);
          load<TILE_N, B_ALONG_K, UNFOLDS_B>(span.b, b, product.windows, place.left, k,
                                             product.b.batch_stride == 0 ? 0 : place.batch, full);
        }
      }
    });
  }
}
