// An operation on each element of vectors or matrices.
// Defined by the host: OPERATION; the types ELEMENT, ALPHA and BETA; ROWS and COLUMNS, of a block's threads;
// EACH, the elements of a thread.
#include "numbers.cuh"

enum class Operation { copy, swap, scal, axpy, rot, geam, ger, dgmm };

using Element = ELEMENT;
using Math = Wide<Element>;
constexpr Operation kOperation = Operation::OPERATION;

extern "C" __global__ void __launch_bounds__(ROWS* COLUMNS) KERNEL(const __grid_constant__ Elements all) {
  using enum Operation;
  // A thread's elements lie down a vector, or across a matrix, whose blocks are then square.
  constexpr int kDown = COLUMNS == 1 ? EACH : 1, kAcross = EACH / kDown;
  const unsigned blocks_down = (all.rows + ROWS * kDown - 1) / (ROWS * kDown);
  const Index top =
      Index{COLUMNS == 1 ? blockIdx.x : blockIdx.x % blocks_down} * ROWS * kDown + threadIdx.x % ROWS;
  const Index left =
      COLUMNS == 1 ? 0 : Index{blockIdx.x / blocks_down} * COLUMNS * kAcross + threadIdx.x / ROWS;
  const auto for_each = [&](const View& view, auto use) {
#pragma unroll
    for (int i = 0; i < EACH; ++i) {
      const Index row = top + i % kDown * ROWS, column = left + i / kDown * COLUMNS;
      if (row < all.rows && column < all.columns) use(i, *element<Element>(view, 0, row, column));
    }
  };
  const Math alpha = value_of<ALPHA>(all.alpha), beta = value_of<BETA>(all.beta);
  if ((kOperation == axpy || kOperation == ger) && alpha == Math(0)) return;

  Element xs[EACH] = {}, ys[EACH] = {}, zs[EACH] = {};
  const auto read = [&](const View& view, Element* values) {
    for_each(view, [&](int i, Element value) { values[i] = conjugate_if(view.is_conjugate, value); });
  };
  if (kOperation != geam || !(alpha == Math(0))) read(all.x, xs);
  if (kOperation != copy && kOperation != scal && (kOperation != geam || !(beta == Math(0)))) read(all.y, ys);
  if (kOperation == ger) read(all.z, zs);

  // Those with two results write the first to z, which is x.
  for_each(all.z, [&](int i, Element& result) {
    const Math x = widen(xs[i]), y = widen(ys[i]);
    if (kOperation == copy) result = xs[i];
    if (kOperation == swap) result = ys[i];
    if (kOperation == scal) result = narrow<Element>(alpha * x);
    if (kOperation == axpy) result = narrow<Element>(alpha * x + y);
    if (kOperation == rot || kOperation == geam) result = narrow<Element>(alpha * x + beta * y);
    if (kOperation == ger) result = narrow<Element>(alpha * x * y + widen(zs[i]));
    if (kOperation == dgmm) result = narrow<Element>(x * y);
  });
  if (kOperation != swap && kOperation != rot) return;
  for_each(all.y, [&](int i, Element& result) {
    result = kOperation == swap
                 ? xs[i]
                 : narrow<Element>(alpha * widen(ys[i]) - conjugate_if(true, beta) * widen(xs[i]));
  });
}
