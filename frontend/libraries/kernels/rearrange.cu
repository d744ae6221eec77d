// Copies a tensor into another layout, such as from NCHW to NHWC, through tiles in shared memory.
// Defined by the host: ELEMENT; TILE and THREADS.
#include "place.cuh"

constexpr int kStep = THREADS / TILE;

extern "C" __global__ void __launch_bounds__(THREADS) KERNEL(const __grid_constant__ Rearrangement copy) {
  __shared__ ELEMENT tile[TILE][TILE + 1];
  unsigned left = blockIdx.x, top = divide(left, copy.tiles_across), inner = divide(top, copy.tiles_down);
  const unsigned outer = divide(inner, copy.inner);
  const auto corner = [&](const Tensor& tensor, Index row, Index column) {
    const auto& [outers, inners, rows, columns] = tensor.strides;
    return element<ELEMENT>({tensor.data, outer * outers, rows, columns, inners}, inner, row, column);
  };
  const int lane = threadIdx.x % TILE, first = threadIdx.x / TILE;

  int row = top * TILE + first, column = left * TILE + lane;
  const ELEMENT* source = corner(copy.source, row, column);
  const int rows = column < copy.source.sizes[3] ? copy.source.sizes[2] - row : 0;
  ELEMENT values[TILE / kStep] = {};
  for (int i = 0; i < TILE / kStep; ++i, source += kStep * copy.source.strides[2]) {
    if (i * kStep < rows) values[i] = *source;
  }
  for (int i = 0; i < TILE / kStep; ++i) tile[first + i * kStep][lane] = values[i];
  __syncthreads();

  row = top * TILE + lane, column = left * TILE + first;
  ELEMENT* target = corner(copy.target, row, column);
  const int columns = row < copy.target.sizes[2] ? copy.target.sizes[3] - column : 0;
  for (int i = 0; i < TILE / kStep; ++i, target += kStep * copy.target.strides[3]) {
    if (i * kStep < columns) *target = tile[lane][first + i * kStep];
  }
}
