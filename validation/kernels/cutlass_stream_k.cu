// CUTLASS's Stream-K FP16 GEMM: blocks split the tiles of the last wave along k, and add up through L2.
// Usage: cutlass_stream_k [SIZE]
// Family: hopper
// Polls or races: device_kernel
#include "cutlass_hopper.cuh"

using Gemm = HopperGemm<cutlass::half_t, Sizes<128, 128, 64>, Sizes<1, 1, 1>,
                        cutlass::gemm::KernelTmaWarpSpecializedCooperative,
                        cutlass::epilogue::TmaWarpSpecializedCooperative, cutlass::gemm::StreamKScheduler>;

int main(int argc, char** argv) {
  const int size = size_argument(argc, argv, 1664, 128);
  Gemm::run("cutlass_stream_k", size, size, 2048);
}
