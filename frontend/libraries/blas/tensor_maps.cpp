#include "frontend/libraries/blas/tensor_maps.hpp"

namespace warpsim::libraries {
namespace {

template <class Encode, class... Shape>
CUtensorMap encode_map(const char* call, int bytes, int rank, const void* data, Shape... shape) {
  void* encode = nullptr;
  check(cudaGetDriverEntryPointByVersion(call, &encode, 12000, cudaEnableDefault, nullptr));
  const CUtensorMapDataType format = bytes == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                                     : bytes == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                  : CU_TENSOR_MAP_DATA_TYPE_TFLOAT32;
  CUtensorMap map;
  require(reinterpret_cast<Encode*>(encode)(&map, format, rank, const_cast<void*>(data), shape...,
                                            CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                                            CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                                            CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS,
          CUBLAS_STATUS_EXECUTION_FAILED);
  return map;
}

CUtensorMap operand_map(const Problem& problem, const View& view, int rows, int tile_rows, bool is_unfolded) {
  const Product& product = problem.product;
  const bool along_k = lies_along_k(view);
  const cuuint32_t bytes = bytes_of(problem.a_type), box_length = 128 / bytes,
                   box_lines = along_k ? tile_rows : 64;
  const cuuint64_t length = along_k ? product.k : rows, lines = along_k ? rows : product.k;
  const cuuint64_t pitch = (along_k ? view.row_stride : view.column_stride) * bytes;
  if (!is_unfolded) {
    const cuuint64_t sizes[]{length, lines, cuuint64_t(view.batch_stride == 0 ? 1 : product.batches)};
    const cuuint64_t strides[]{pitch, cuuint64_t(view.batch_stride) * bytes};
    const cuuint32_t box[]{box_length, box_lines, 1}, steps[]{1, 1, 1};
    return encode_map<decltype(cuTensorMapEncodeTiled)>("cuTensorMapEncodeTiled", bytes, 3, view.data, sizes,
                                                        strides, box, steps);
  }
  const Sliding &down = product.windows.down, &across = product.windows.across;
  const cuuint64_t sizes[]{pitch / bytes, cuuint64_t(across.size), cuuint64_t(down.size),
                           lines / down.places / across.places};
  const cuuint64_t strides[]{pitch, pitch * across.size, pitch * across.size * down.size};
  const int first[]{-across.padding, -down.padding}, last[]{last_corner(across), last_corner(down)};
  const cuuint32_t steps[]{1, cuuint32_t(across.stride), cuuint32_t(down.stride), 1};
  return encode_map<decltype(cuTensorMapEncodeIm2col)>("cuTensorMapEncodeIm2col", bytes, 4, view.data, sizes,
                                                       strides, first, last, box_length, box_lines, steps);
}

}  // namespace

CUtensorMap map_of_a(const Problem& problem, const Plan& plan) {
  return operand_map(problem, problem.product.a, problem.product.m, plan.tile_m,
                     problem.unfolded == Unfolded::A);
}

CUtensorMap map_of_b(const Problem& problem, const Plan& plan) {
  return operand_map(problem, problem.product.b, problem.product.n, plan.tile_n,
                     problem.unfolded == Unfolded::B);
}

}  // namespace warpsim::libraries
