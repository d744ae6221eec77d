// Copies a tensor into another layout, such as from NCHW to NHWC, through tiles in shared memory.
// Defined by the host: ELEMENT; TILE and THREADS.
#include "place.cuh"

constexpr int kStep = THREADS / TILE;

extern "C" __global__ void __launch_bounds__(THREADS) KERNEL(const __grid_constant__ Rearrangement copy) {
  __shared__ ELEMENT tile[TILE][TILE + 1];
  unsigned left = blockIdx.x, top = divide(left, copy.tiles_across), inner = divide(top, copy.tiles_down);
  const unsigned outer = divide(inner, copy.inner);
  // Calls `use` with the element, if the tensor has it.
  const auto with = [&](const Tensor& tensor, int row, int column, auto use) {
    const View view{tensor.data, outer * tensor.strides[0], tensor.strides[2], tensor.strides[3],
                    tensor.strides[1]};
    row += top * TILE, column += left * TILE;
    if (row < tensor.sizes[2] && column < tensor.sizes[3]) use(*element<ELEMENT>(view, inner, row, column));
  };
  const int lane = threadIdx.x % TILE, first = threadIdx.x / TILE;

  ELEMENT values[TILE / kStep] = {};
  for (int i = 0; i < TILE / kStep; ++i)
    with(copy.source, first + i * kStep, lane, [&](ELEMENT value) { values[i] = value; });
  for (int i = 0; i < TILE / kStep; ++i) tile[first + i * kStep][lane] = values[i];
  __syncthreads();
  for (int i = 0; i < TILE / kStep; ++i)
    with(copy.target, lane, first + i * kStep,
         [&](ELEMENT& value) { value = tile[lane][first + i * kStep]; });
}
