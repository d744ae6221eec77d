// cuBLAS's calls that work on each element: of vectors, and geam, ger and dgmm.
#include "frontend/libraries/blas/handle.hpp"

using namespace warpsim::libraries;

namespace {

struct Types {
  cudaDataType element, alpha = element, beta = alpha;
};

void launch_elementwise(const cublasContext& handle, const std::string& operation, const Types& types,
                        const Elements& all) {
  if (all.rows == 0 || all.columns == 0) return;
  constexpr int kThreads = 256, kEach = 4;
  const int columns = all.columns == 1 ? 1 : 8, rows = kThreads / columns;
  const Index blocks = all.columns == 1 ? divide_up(all.rows, rows * kEach)
                                        : divide_up(all.rows, rows) * divide_up(all.columns, columns * kEach);
  Kernel("elementwise.cu", "blas_" + operation + '_' + name_of(types.element))
      .define("OPERATION", operation)
      .define("ELEMENT", name_of(types.element))
      .define("ALPHA", name_of(types.alpha))
      .define("BETA", name_of(types.beta))
      .define("ROWS", rows)
      .define("COLUMNS", columns)
      .define("EACH", kEach)
      .launch({blocks, kThreads}, handle.stream, {&all});
}

/// A factor, if the call has it.
struct Factor {
  std::optional<const void*> value;
  cudaDataType type = CUDA_R_32F;
};

/// The result goes to y, unless x has one too.
cublasStatus_t on_vectors(cublasHandle_t handle, const std::string& operation, Index n, const Matrix& x,
                          const Matrix& y, const Factor& alpha = {}, const Factor& beta = {}) {
  return blas_call(handle, [&] {
    const bool is_rot = operation == "rot";
    require_support(x.type == y.type && bytes_of(x.type) > 1);
    if (alpha.value) {
      const cudaDataType wide = is_half(x.type) && !is_rot ? CUDA_R_32F : x.type;
      require_support(alpha.type == wide || alpha.type == real_type(wide));
    }
    if (n <= 0 || (operation == "scal" && x.leading <= 0)) return;
    Elements all{.x = vector_view(x, n), .y = vector_view(y, n), .rows = n};
    all.z = is_rot || operation == "swap" ? all.x : all.y;
    if (alpha.value) all.alpha = handle->scalar(*alpha.value, alpha.type);
    if (beta.value) all.beta = handle->scalar(*beta.value, beta.type);
    launch_elementwise(*handle, operation, {x.type, alpha.type, beta.type}, all);
  });
}

cublasStatus_t geam(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Index m, Index n,
                    const void* alpha, const Matrix& a, const void* beta, const Matrix& b, const Matrix& c) {
  return blas_call(handle, [&] {
    const Elements all{view_of(a, op_a, m, n),
                       view_of(b, op_b, m, n),
                       view_of(c, CUBLAS_OP_N, m, n),
                       handle->scalar(alpha, c.type),
                       handle->scalar(beta, c.type),
                       m,
                       n};
    // In place, an element must stay where it is.
    require(a.data != c.data || (op_a == CUBLAS_OP_N && a.leading == c.leading));
    require(b.data != c.data || (op_b == CUBLAS_OP_N && b.leading == c.leading));
    launch_elementwise(*handle, "geam", {c.type}, all);
  });
}

cublasStatus_t ger(cublasHandle_t handle, Index m, Index n, const void* alpha, const Matrix& x,
                   const Matrix& y, const Matrix& a, bool conjugates) {
  return blas_call(handle, [&] {
    require(x.leading != 0 && y.leading != 0);
    Elements all{vector_view(x, m),
                 transposed(vector_view(y, n)),
                 view_of(a, CUBLAS_OP_N, m, n),
                 handle->scalar(alpha, a.type),
                 {},
                 m,
                 n};
    all.y.is_conjugate = conjugates;
    launch_elementwise(*handle, "ger", {a.type}, all);
  });
}

cublasStatus_t dgmm(cublasHandle_t handle, cublasSideMode_t side, Index m, Index n, const Matrix& a,
                    const Matrix& x, const Matrix& c) {
  return blas_call(handle, [&] {
    require(static_cast<unsigned>(side) <= CUBLAS_SIDE_RIGHT);
    const View diagonal = side == CUBLAS_SIDE_LEFT ? vector_view(x, m) : transposed(vector_view(x, n));
    launch_elementwise(
        *handle, "dgmm", {c.type},
        {view_of(a, CUBLAS_OP_N, m, n), diagonal, view_of(c, CUBLAS_OP_N, m, n), {}, {}, m, n});
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define SCAL(name, L, T, Alpha, alpha_type, I)                                                           \
  cublasStatus_t name(cublasHandle_t handle, I n, const Alpha* alpha, T* x, I incx) {                    \
    return on_vectors(handle, "scal", n, {x, kType##L, incx}, {x, kType##L, incx}, {alpha, alpha_type}); \
  }

#define ROT(name, L, T, R, Sine, sine_type, I)                                                              \
  cublasStatus_t name(cublasHandle_t handle, I n, T* x, I incx, T* y, I incy, const R* c, const Sine* s) {  \
    return on_vectors(handle, "rot", n, {x, kType##L, incx}, {y, kType##L, incy}, {c, real_type(kType##L)}, \
                      {s, sine_type});                                                                      \
  }

#define GER(name, L, T, conjugates, I)                                                                 \
  cublasStatus_t name(cublasHandle_t handle, I m, I n, const T* alpha, const T* x, I incx, const T* y, \
                      I incy, T* a, I lda) {                                                           \
    return ger(handle, m, n, alpha, {x, kType##L, incx}, {y, kType##L, incy}, {a, kType##L, lda},      \
               conjugates);                                                                            \
  }

#define TYPED_ELEMENTWISE(L, T, R, I, W)                                                                     \
  SCAL(cublas##L##scal_v2##W, L, T, T, kType##L, I)                                                          \
  ROT(cublas##L##rot_v2##W, L, T, R, T, kType##L, I)                                                         \
  cublasStatus_t cublas##L##axpy_v2##W(cublasHandle_t handle, I n, const T* alpha, const T* x, I incx, T* y, \
                                       I incy) {                                                             \
    return on_vectors(handle, "axpy", n, {x, kType##L, incx}, {y, kType##L, incy}, {alpha, kType##L});       \
  }                                                                                                          \
  cublasStatus_t cublas##L##copy_v2##W(cublasHandle_t handle, I n, const T* x, I incx, T* y, I incy) {       \
    return on_vectors(handle, "copy", n, {x, kType##L, incx}, {y, kType##L, incy});                          \
  }                                                                                                          \
  cublasStatus_t cublas##L##swap_v2##W(cublasHandle_t handle, I n, T* x, I incx, T* y, I incy) {             \
    return on_vectors(handle, "swap", n, {x, kType##L, incx}, {y, kType##L, incy});                          \
  }                                                                                                          \
  cublasStatus_t cublas##L##geam##W(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,   \
                                    I m, I n, const T* alpha, const T* a, I lda, const T* beta, const T* b,  \
                                    I ldb, T* c, I ldc) {                                                    \
    return geam(handle, op_a, op_b, m, n, alpha, {a, kType##L, lda}, beta, {b, kType##L, ldb},               \
                {c, kType##L, ldc});                                                                         \
  }                                                                                                          \
  cublasStatus_t cublas##L##dgmm##W(cublasHandle_t handle, cublasSideMode_t side, I m, I n, const T* a,      \
                                    I lda, const T* x, I incx, T* c, I ldc) {                                \
    return dgmm(handle, side, m, n, {a, kType##L, lda}, {x, kType##L, incx}, {c, kType##L, ldc});            \
  }

#define COMPLEX(L, r, T, R, I, W)                                  \
  TYPED_ELEMENTWISE(L, T, R, I, W)                                 \
  SCAL(cublas##L##r##scal_v2##W, L, T, R, real_type(kType##L), I)  \
  ROT(cublas##L##r##rot_v2##W, L, T, R, R, real_type(kType##L), I) \
  GER(cublas##L##geru_v2##W, L, T, false, I)                       \
  GER(cublas##L##gerc_v2##W, L, T, true, I)

#define ELEMENTWISE(I, W)                                                                                  \
  TYPED_ELEMENTWISE(S, float, float, I, W)                                                                 \
  TYPED_ELEMENTWISE(D, double, double, I, W)                                                               \
  GER(cublasSger_v2##W, S, float, false, I)                                                                \
  GER(cublasDger_v2##W, D, double, false, I)                                                               \
  COMPLEX(C, s, cuComplex, float, I, W)                                                                    \
  COMPLEX(Z, d, cuDoubleComplex, double, I, W)                                                             \
  cublasStatus_t cublasScalEx##W(cublasHandle_t handle, I n, const void* alpha, cudaDataType alpha_type,   \
                                 void* x, cudaDataType type, I incx, cudaDataType) {                       \
    return on_vectors(handle, "scal", n, {x, type, incx}, {x, type, incx}, {alpha, alpha_type});           \
  }                                                                                                        \
  cublasStatus_t cublasAxpyEx##W(cublasHandle_t handle, I n, const void* alpha, cudaDataType alpha_type,   \
                                 const void* x, cudaDataType x_type, I incx, void* y, cudaDataType y_type, \
                                 I incy, cudaDataType) {                                                   \
    return on_vectors(handle, "axpy", n, {x, x_type, incx}, {y, y_type, incy}, {alpha, alpha_type});       \
  }                                                                                                        \
  cublasStatus_t cublasRotEx##W(cublasHandle_t handle, I n, void* x, cudaDataType x_type, I incx, void* y, \
                                cudaDataType y_type, I incy, const void* c, const void* s,                 \
                                cudaDataType type, cudaDataType) {                                         \
    return on_vectors(handle, "rot", n, {x, x_type, incx}, {y, y_type, incy}, {c, real_type(type)},        \
                      {s, type});                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

ELEMENTWISE(int, )
ELEMENTWISE(int64_t, _64)
