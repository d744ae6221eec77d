#include "frontend/libraries/blas/multiply.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "frontend/libraries/blas/tensor_maps.hpp"

namespace warpsim::libraries {
namespace {

/// As PTX names the type of an operand on Tensor Cores.
std::string operand_name(cudaDataType type) { return type == CUDA_R_32F ? "tf32" : name_of(type); }

/// A kernel whose name has `stem`, and which ends in the problem's epilogue.
Kernel finishing_kernel(const std::string& file, const std::string& stem, const Problem& problem) {
  constexpr std::array kActivations{"None", "Relu", "Gelu", "GeluGradient"};
  Kernel kernel(file, fmt::format("{}_{}{}", problem.library, stem, problem.fuses ? "_fused" : ""));
  kernel.define("SUM", name_of(problem.sum_type())).define("SCALE", name_of(problem.scale_type));
  kernel.define("C_TYPE", name_of(problem.c_type)).define("D_TYPE", name_of(problem.d_type));
  kernel.define("FUSES", problem.fuses ? 1 : 0);
  if (problem.fuses) {
    kernel.define("ACTIVATION",
                  fmt::format("Activation::{}", kActivations.at(static_cast<int>(problem.activation))));
    kernel.define("BIAS_TYPE", name_of(problem.bias_type))
        .define("AUXILIARY_TYPE", name_of(problem.auxiliary_type));
  }
  return kernel;
}

Kernel product_kernel(const Problem& problem, const Plan& plan) {
  constexpr std::array kSources{"gemv", "gemm_fma", "gemm_mma", "gemm_wgmma"};
  const std::string source = kSources.at(static_cast<int>(plan.family));
  const bool a_along_k = lies_along_k(problem.product.a), b_along_k = lies_along_k(problem.product.b);
  const std::string type =
      plan.family >= Family::Mma ? operand_name(problem.a_type) : name_of(problem.a_type);
  const std::string layout = {a_along_k ? 't' : 'n', b_along_k ? 'n' : 't'};
  Kernel kernel = finishing_kernel(
      source + ".cu",
      plan.family == Family::Gemv
          ? fmt::format("gemv_{}_{}", type, layout[0])
          : fmt::format("{}{}_{}_{}x{}_{}", problem.unfolded == Unfolded::None ? "" : "implicit_", source,
                        type, plan.tile_m, plan.tile_n, layout),
      problem);
  kernel.define("A_TYPE", name_of(problem.a_type))
      .define("A_ALONG_K", a_along_k ? 1 : 0)
      .define("B_ALONG_K", b_along_k ? 1 : 0);
  kernel.define("UNFOLDS_A", problem.unfolded == Unfolded::A ? 1 : 0)
      .define("UNFOLDS_B", problem.unfolded == Unfolded::B ? 1 : 0);
  kernel.define("TILE_M", plan.tile_m).define("TILE_N", plan.tile_n).define("TILE_K", plan.tile_k);
  kernel.define("PART_M", plan.part_m).define("PART_N", plan.part_n).define("THREADS", plan.threads);
  return kernel.define("STAGES", plan.stages);
}

void define_mma(Kernel& kernel, const Problem& problem) {
  kernel.define("MMA", fmt::format("\"mma.sync.aligned.m16n8k{0}.row.col.{1}.{2}.{3}.{1}\"",
                                   32 / bytes_of(problem.a_type), name_of(problem.sum_type()),
                                   operand_name(problem.a_type), operand_name(problem.b_type)));
}

/// Inline assembly must spell each register out, which no template can do.
void define_wgmma(Kernel& kernel, const Problem& problem, const Plan& plan) {
  const bool is_whole = problem.sum_type() == CUDA_R_32I;
  const int count = plan.tile_n / 2;
  std::string names, operands;
  for (int i = 0; i < count; ++i) {
    names += fmt::format("{}%{}", i > 0 ? "," : "", i);
    operands += fmt::format("{}\"+{}\"(sums[{}])", i > 0 ? "," : "", is_whole ? 'r' : 'f', i);
  }
  std::string modifiers = is_whole ? "" : ", 1, 1";
  if (is_half(problem.a_type))
    modifiers +=
        fmt::format(", {:d}, {:d}", !lies_along_k(problem.product.a), !lies_along_k(problem.product.b));
  kernel.define("SUMS", operands);
  kernel.define(
      "WGMMA", fmt::format("\"{{ .reg .pred adds; setp.ne.b32 adds, %{}, 0; "
                           "wgmma.mma_async.sync.aligned.m64n{}k{}.{}.{}.{} {{{}}}, %{}, %{}, adds{}; }}\"",
                           count + 2, plan.tile_n, 32 / bytes_of(problem.a_type), name_of(problem.sum_type()),
                           operand_name(problem.a_type), operand_name(problem.b_type), names, count,
                           count + 1, modifiers));
}

void launch_product(const Problem& problem, const Plan& plan, cudaStream_t stream) {
  Product product = problem.product;
  product.tiling = plan.tiling(product);
  const Index tiles = product.tiling.tiles;
  Kernel kernel = product_kernel(problem, plan);
  if (plan.family == Family::Mma) define_mma(kernel, problem);
  if (plan.family != Family::Wgmma)
    return kernel.launch({tiles, plan.threads, plan.shared_bytes}, stream, {&product});

  define_wgmma(kernel, problem, plan);
  const CUtensorMap a = map_of_a(problem, plan), b = map_of_b(problem, plan);
  kernel.launch({std::min<Index>(tiles, plan.sm_count), plan.threads, plan.shared_bytes}, stream,
                {&product, &a, &b});
}

void launch_in_splits(Problem problem, const Plan& plan, const Resources& resources) {
  Product& product = problem.product;
  const View sums{.data = resources.workspace(),
                  .column_stride = padded_rows(product),
                  .batch_stride = padded_rows(product) * product.n};
  const cudaDataType type = problem.sum_type();
  Problem parts{product, problem.a_type, problem.b_type, type, type, type};
  parts.unfolded = problem.unfolded;
  parts.library = problem.library;
  parts.product.d = sums;
  parts.product.alpha = one(type);
  parts.product.beta = {};

  launch_product(parts, plan, resources.stream);

  const Plan adding{.tile_m = 128, .tile_n = 4, .tile_k = 1, .threads = 128};
  product.tiling = adding.tiling(product);
  product.a = sums;
  finishing_kernel("add_splits.cu", "add_splits_" + name_of(problem.d_type), problem)
      .define("TILE_M", adding.tile_m)
      .define("TILE_N", adding.tile_n)
      .launch({product.tiling.tiles, adding.threads}, resources.stream, {&product, &plan.splits});
}

}  // namespace

void multiply(Problem problem, const Resources& resources) {
  if (problem.is_empty()) return;
  Product& product = problem.product;
  require(product.d.data != nullptr &&
          (product.c.data != nullptr || is_zero(product.beta) || product.beta.pointer != nullptr));
  // A and B need not exist then.
  if (is_zero(product.alpha)) product.k = 0;
  if (product.m == 1 && product.n > 1 && !problem.fuses) problem.transpose();
  if (product.batches == 1) product.a.batch_stride = product.b.batch_stride = 0;
  if (product.fusion.d_maximum != nullptr)
    check(cudaMemsetAsync(product.fusion.d_maximum, 0, sizeof(float), resources.stream));
  const Plan plan = choose_plan(problem, resources);
  plan.splits == 1 ? launch_product(problem, plan, resources.stream)
                   : launch_in_splits(problem, plan, resources);
}

}  // namespace warpsim::libraries
