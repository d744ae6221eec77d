// CUTLASS's multistage FP16 GEMM for sm_80, with 128 x 128 x 32 tiles.
// Family: library
#pragma nv_diag_suppress 20013, 20015  // constexpr calls in CUTLASS code that the kernel does not use
#include <cutlass/gemm/device/gemm.h>

#include "harness.cuh"

using Half = cutlass::half_t;
using cutlass::gemm::GemmShape;
using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;

using Gemm =
    cutlass::gemm::device::Gemm<Half, RowMajor, Half, ColumnMajor, float, RowMajor, float,
                                cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80, GemmShape<128, 128, 32>,
                                GemmShape<64, 64, 32>, GemmShape<16, 8, 16>>;

int main() {
  const int m = 1024, n = 1024, k = 1024;
  Random random;
  const auto a = random.integers<Half>(m * k, -4, 4);
  const auto b = random.integers<Half>(k * n, -4, 4);
  DeviceArray<Half> device_a(a), device_b(transposed(b, k, n));
  DeviceArray<float> c(m * n);

  const Gemm::Arguments arguments({m, n, k}, {device_a.data(), k}, {device_b.data(), k}, {c.data(), n},
                                  {c.data(), n}, {1.0f, 0.0f});
  require(Gemm()(arguments) == cutlass::Status::kSuccess, "CUTLASS could not launch the GEMM");
  check_product("cutlass_gemm", a, b, c, m, n, k);
}
