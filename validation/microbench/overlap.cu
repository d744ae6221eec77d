// What wgmma shares with the rest of an SM: one warpgroup multiplies while a second does something else.
// Polls or races: beside_copies
#include "products.cuh"

constexpr int kSteps = 512;

enum Work { kFfma, kFmul, kMaximum, kMufu, kLoadChain, kShuffleChain, kStoreMatrices };

template <Work Kind>
__device__ void work(float& x, float y, float z, unsigned& address) {
  if (Kind == kFfma) asm volatile("fma.rn.f32 %0, %1, %2, %0;" : "+f"(x) : "f"(y), "f"(z));
  if (Kind == kFmul) asm volatile("mul.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  if (Kind == kMaximum) asm volatile("max.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  if (Kind == kMufu) asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  if (Kind == kLoadChain) asm volatile("ld.volatile.shared.u32 %0, [%0+1024];" : "+r"(address));
  if (Kind == kShuffleChain) address = __shfl_xor_sync(kFullWarp, address, 1);
  if (Kind == kStoreMatrices) {
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0+4096], {%1,%1,%1,%1};" ::"r"(threadIdx.x * 16),
                 "r"(address));
  }
}

/// The second warpgroup has `Count` instructions for each product.
template <Work Kind, int Count, int N, int Options>
__global__ void beside(int steps, unsigned* sums) {
  using Product = Wgmma<N, f32, f16, f16, Options>;
  constexpr int kValues = 16, kRound = 64;
  float values[kValues];
  for (int i = 0; i < kValues; ++i) values[i] = __uint_as_float(sums[i + threadIdx.x]);
  unsigned address = sums[threadIdx.x];
  prepare<Product>(sums);
  if (is_first_group()) return multiply<Product, 8, 1>(steps, sums);
#pragma unroll 1
  for (int step = 0; step < steps * Count; step += kRound) {
#pragma unroll
    for (int i = 0; i < kRound; ++i)
      work<Kind>(values[i % kValues], values[(i + 7) % kValues], values[(i + 10) % kValues], address);
  }
  for (const float value : values) address += __float_as_uint(value);
  keep(address, reinterpret_cast<float*>(sums));
}

struct Copies {
  char operands[kBytes];
  Pipeline<char[16384], 6> tiles;
};

/// One thread copies 16 KiB for every `Products`.
template <int N, int Options, int Products>
__global__ void beside_copies(int steps, unsigned* sums, const char* memory) {
  using Product = Wgmma<N, f32, f16, f16, Options>;
  auto& tiles = dynamic_shared<Copies>().tiles;
  if (threadIdx.x == 0) tiles.init(1);
  prepare<Product>(sums);
  if (is_first_group()) return multiply<Product, 8, 1>(steps, sums);
  if (threadIdx.x != kWarpgroup) return;
  constexpr int kStages = sizeof tiles.full / sizeof(Mbarrier);
  for (int turn = 0; turn < steps / Products + kStages; ++turn) {
    Mbarrier& full = tiles.full[turn % kStages];
    full.wait(turn / kStages - 1);
    if (turn >= steps / Products) continue;
    full.arrive_expecting(sizeof tiles.buffers[0]);
    load_bytes(tiles.buffers[turn % kStages], memory + turn % kStages * sizeof tiles.buffers[0],
               sizeof tiles.buffers[0], full);
  }
}

/// Each warpgroup waits for its products before it starts more.
template <int Together, int Groups>
__global__ void in_turns(int steps, unsigned* sums) {
  using Product = Wgmma<128, f32, f16, f16, 0>;
  prepare<Product>(sums);
  multiply<Product, Together, 0>(steps, sums);
}

int main() {
  DeviceArray<unsigned> sums(128 * kWarpgroup);
  DeviceArray<char> memory(sizeof(Copies));
  for (const auto kernel :
       {beside<kFfma, 32, 128, 0>, beside<kFfma, 64, 128, 0>, beside<kFfma, 64, 128, kInRegisters>,
        beside<kFmul, 64, 128, 0>, beside<kMaximum, 32, 128, 0>, beside<kMufu, 8, 128, 0>,
        beside<kLoadChain, 2, 128, 0>, beside<kLoadChain, 4, 256, 0>, beside<kLoadChain, 1, 64, 0>,
        beside<kShuffleChain, 2, 128, kInRegisters>, beside<kStoreMatrices, 2, 128, 0>, in_turns<4, 2>,
        in_turns<1, 2>}) {
    kernel<<<1, 2 * kWarpgroup, kBytes>>>(kSteps, sums);
  }
  in_turns<4, 1><<<1, kWarpgroup, kBytes>>>(kSteps, sums);
  for (const auto kernel : {beside_copies<64, 0, 8>, beside_copies<128, 0, 4>, beside_copies<256, 0, 2>})
    launch(kernel, 1, 0, 2 * kWarpgroup, sizeof(Copies), 2 * kSteps, sums.data(), memory.as<const char>());
  finish();
}
