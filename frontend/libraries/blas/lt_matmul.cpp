// cuBLASLt's product and its heuristic.
#include "frontend/libraries/blas/lt_descriptors.hpp"
#include "frontend/libraries/blas/multiply.hpp"
#include "frontend/libraries/blas/plan.hpp"

using namespace warpsim::libraries;

/// Nothing reads a handle, since one of cuBLAS may stand for it.
struct cublasLtContext {};

namespace {

struct Operand {
  View view;
  Index rows, columns;
};

Operand operand(const LtLayout& layout, cublasOperation_t operation) {
  if (layout.order > CUBLASLT_ORDER_ROW) refuse("cuBLASLt's CUBLASLT_ORDER_COL32 or another tiled order");
  if (layout.plane_offset != 0) refuse("cuBLASLt's CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET");
  const Matrix matrix{nullptr, layout.type, layout.leading, layout.batch_stride,
                      layout.batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY};
  Index rows = static_cast<Index>(layout.rows), columns = static_cast<Index>(layout.columns);
  if (operation != CUBLAS_OP_N) std::swap(rows, columns);
  if (layout.order == CUBLASLT_ORDER_COL) return {view_of(matrix, operation, rows, columns), rows, columns};
  return {transposed(view_of(matrix, operation, columns, rows)), rows, columns};
}

void set_epilogue(Problem& problem, const LtOperation& operation) {
  Fusion& fusion = problem.product.fusion;
  switch (operation.epilogue) {
    case CUBLASLT_EPILOGUE_DEFAULT: return;
    case CUBLASLT_EPILOGUE_BIAS: break;
    case CUBLASLT_EPILOGUE_RELU:
    case CUBLASLT_EPILOGUE_RELU_BIAS: problem.activation = Activation::Relu; break;
    case CUBLASLT_EPILOGUE_GELU:
    case CUBLASLT_EPILOGUE_GELU_BIAS:
    case CUBLASLT_EPILOGUE_GELU_AUX:
    case CUBLASLT_EPILOGUE_GELU_AUX_BIAS: problem.activation = Activation::Gelu; break;
    case CUBLASLT_EPILOGUE_DGELU: problem.activation = Activation::GeluGradient; break;
    case CUBLASLT_EPILOGUE_RELU_AUX:
    case CUBLASLT_EPILOGUE_RELU_AUX_BIAS:
    case CUBLASLT_EPILOGUE_DRELU:
    case CUBLASLT_EPILOGUE_DRELU_BGRAD: refuse("cuBLASLt's epilogue RELU_AUX or DRELU");
    case CUBLASLT_EPILOGUE_DGELU_BGRAD:
    case CUBLASLT_EPILOGUE_BGRADA:
    case CUBLASLT_EPILOGUE_BGRADB: refuse("a BGRAD epilogue of cuBLASLt");
    default: throw BlasFailure{CUBLAS_STATUS_INVALID_VALUE};
  }
  problem.fuses = true;
  const auto type_or = [](std::int32_t given, cudaDataType usual) {
    return given == LtOperation::kDefaultType ? usual : static_cast<cudaDataType>(given);
  };
  // 8-bit results and FP8 operands have a wider or a narrower bias.
  const cudaDataType usual = problem.d_type == CUDA_R_8I ? CUDA_R_32F : problem.c_type;
  problem.bias_type =
      type_or(operation.bias_type, is_fp8(problem.a_type) && usual == CUDA_R_32F ? CUDA_R_16BF : usual);
  problem.auxiliary_type = type_or(operation.auxiliary_type, usual);
  if (operation.auxiliary_scale != nullptr || operation.auxiliary_maximum != nullptr)
    refuse("cuBLASLt's CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER or AUX_AMAX_POINTER");
  if ((operation.epilogue & CUBLASLT_EPILOGUE_BIAS) != 0)
    fusion.bias = {.data = operation.bias, .batch_stride = operation.bias_batch_stride};
  if (operation.epilogue >= CUBLASLT_EPILOGUE_GELU_AUX) {
    fusion.auxiliary = {.data = operation.auxiliary,
                        .column_stride = operation.auxiliary_leading,
                        .batch_stride = operation.auxiliary_batch_stride};
  }
}

void set_scales(Problem& problem, const LtOperation& operation) {
  const auto scales = [&](const void* data, std::int32_t mode) {
    if (mode != CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F && mode != CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F)
      refuse("cuBLASLt's scales for blocks of a matrix");
    problem.fuses = problem.fuses || data != nullptr;
    require_support(data == nullptr || is_fp8(problem.a_type));
    return View{.data = data, .row_stride = mode == CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F ? 0 : 1};
  };
  Fusion& fusion = problem.product.fusion;
  fusion.a_scale = scales(operation.a_scale, operation.a_scale_mode);
  fusion.b_scale = transposed(scales(operation.b_scale, operation.b_scale_mode));
  fusion.c_scale = scales(operation.c_scale, operation.c_scale_mode);
  // A wider result needs no scale.
  if (is_fp8(problem.d_type)) fusion.d_scale = scales(operation.d_scale, operation.d_scale_mode);
  fusion.d_maximum = operation.d_maximum;
  problem.fuses = problem.fuses || fusion.d_maximum != nullptr;
}

/// All but its addresses and factors.
Problem describe(const LtOperation& operation, const LtLayout& a_layout, const LtLayout& b_layout,
                 const LtLayout& c_layout, const LtLayout& d_layout) {
  const Operand a = operand(a_layout, operation.op_a), b = operand(b_layout, operation.op_b);
  const Operand c = operand(c_layout, CUBLAS_OP_N), d = operand(d_layout, CUBLAS_OP_N);
  require(a.rows == d.rows && b.columns == d.columns && a.columns == b.rows && c.rows == d.rows &&
          c.columns == d.columns);
  require(a_layout.batches == d_layout.batches && b_layout.batches == d_layout.batches &&
          c_layout.batches == d_layout.batches);
  require(static_cast<unsigned>(operation.pointer_mode) <=
          CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
  require_support(operation.op_c == CUBLAS_OP_N && operation.fill_mode == CUBLAS_FILL_MODE_FULL &&
                  c_layout.order == d_layout.order);

  Problem problem{{.a = a.view, .b = transposed(b.view), .c = c.view, .d = d.view},
                  a_layout.type,
                  b_layout.type,
                  c_layout.type,
                  d_layout.type,
                  operation.scale_type};
  problem.set_size(d.rows, d.columns, a.columns, d_layout.batches);
  require_support(problem.set_arithmetic(operation.arithmetic) == operation.scale_type);
  if (is_fp8(problem.a_type)) {
    const Product& product = problem.product;
    require_support(lies_along_k(product.a) && lies_along_k(product.b));
    require_support((a_layout.leading | b_layout.leading | d_layout.leading * bytes_of(d_layout.type)) % 16 ==
                    0);
  }
  set_epilogue(problem, operation);
  set_scales(problem, operation);
  problem.fuses = problem.fuses || operation.pointer_mode >= CUBLASLT_POINTER_MODE_DEVICE_VECTOR;
  require_support(!problem.fuses || (!is_complex(problem.a_type) && problem.scale_type != CUDA_R_32I));
  require_support(operation.epilogue == CUBLASLT_EPILOGUE_DEFAULT || d_layout.order == CUBLASLT_ORDER_COL);
  return problem;
}

void set_factors(Problem& problem, const LtOperation& operation, const void* alpha, const void* beta) {
  Product& product = problem.product;
  const cublasLtPointerMode_t mode = operation.pointer_mode;
  const bool has_vector = mode >= CUBLASLT_POINTER_MODE_DEVICE_VECTOR,
             is_on_device = mode == CUBLASLT_POINTER_MODE_DEVICE;
  require(alpha != nullptr);
  product.alpha = has_vector ? one(problem.scale_type) : scalar(alpha, problem.scale_type, is_on_device);
  if (has_vector) product.fusion.alphas = {.data = alpha, .batch_stride = operation.alpha_batch_stride};
  if (mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR) {
    product.beta = one(problem.scale_type);
    product.fusion.betas = {.data = beta};
  } else if (mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO) {
    product.beta = scalar(beta, problem.scale_type, is_on_device);
  }
}

/// There is one algorithm, which picks its kernel when it runs.
cublasLtMatmulHeuristicResult_t only_algorithm(const Problem& problem, const Resources& resources) {
  if (problem.is_empty()) return {};
  const Plan plan = choose_plan(problem, resources);
  return {.workspaceSize = plan.workspace_bytes(problem),
          .wavesCount = static_cast<float>(plan.tiles(problem.product)) / static_cast<float>(plan.sm_count)};
}

}  // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  static cublasLtContext only;
  return blas_call([&] { deref(handle) = &only; });
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return blas_call(handle, [] {});
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t* results, int* found) {
  return blas_call(handle, [&] {
    deref(found) = 0;
    require(wanted > 0);
    const LtPreference& wishes = contents(preference);
    const bool may_split = (wishes.reduction_schemes & CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE) != 0;
    deref(results) =
        only_algorithm(describe(contents(operation), contents(a), contents(b), contents(c), contents(d)),
                       {.sm_target = contents(operation).sm_target,
                        .workspace_bytes = may_split ? wishes.workspace_bytes : 0});
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                                       cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                       cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                       const cublasLtMatmulAlgo_t* algorithm,
                                       cublasLtMatmulHeuristicResult_t* result) {
  return blas_call(handle, [&] {
    const cublasLtMatmulAlgo_t given = deref(algorithm);
    deref(result) =
        only_algorithm(describe(contents(operation), contents(a), contents(b), contents(c), contents(d)), {});
    result->algo = given;
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, const void* alpha,
                              const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
                              cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
                              cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t* /*algorithm*/, void* workspace,
                              size_t workspace_bytes, cudaStream_t stream) {
  return blas_call(handle, [&] {
    const LtOperation& operation = contents(descriptor);
    Problem problem =
        describe(operation, contents(a_layout), contents(b_layout), contents(c_layout), contents(d_layout));
    Product& product = problem.product;
    product.a.data = a;
    product.b.data = b;
    product.c.data = c;
    product.d.data = d;
    set_factors(problem, operation, alpha, beta);
    if (operation.epilogue >= CUBLASLT_EPILOGUE_GELU_AUX)
      require(operation.auxiliary != nullptr && operation.auxiliary_leading >= product.m);
    if (contents(d_layout).order == CUBLASLT_ORDER_ROW && !problem.fuses) problem.transpose();

    multiply(problem, {stream, operation.sm_target, usable_workspace(workspace, workspace_bytes).size(),
                       [&] { return workspace; }});
  });
}
