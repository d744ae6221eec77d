// A product with one column. A block has TILE_M rows, and its threads take turns along k.
// Defined by the host: A_TYPE; TILE_M and THREADS; TILE_K, the unit of a split; A_ALONG_K.
#include "epilogue.cuh"

using Element = A_TYPE;
constexpr int kSlices = THREADS / TILE_M, kVector = 16 / sizeof(Element);

extern "C" __global__ void __launch_bounds__(THREADS, A_ALONG_K ? 0 : 1)
    KERNEL(const __grid_constant__ Product product) {
  const Place place(product, blockIdx.x, TILE_M, 1, TILE_K);
  const int end = min(product.k, (place.first_step + place.steps) * TILE_K);
  const int own_row = A_ALONG_K ? threadIdx.x / kSlices : threadIdx.x % TILE_M;
  const int slice = A_ALONG_K ? threadIdx.x % kSlices : threadIdx.x / TILE_M;
  const Element* const a = element<Element>(product.a, place.batch, min(place.top + own_row, product.m - 1));
  const Element* const x = element<Element>(product.b, place.batch);
  const Index a_stride = product.a.column_stride, x_stride = product.b.column_stride;

  Sum sum = 0;
  const auto add = [&](Element left, Element right) {
    add_product(sum, Sum(conjugate_if(product.a.is_conjugate, widen(left))),
                Sum(conjugate_if(product.b.is_conjugate, widen(right))));
  };
  int k = place.first_step * TILE_K;
  if (A_ALONG_K && a_stride == 1 && x_stride == 1 && is_aligned(a, 0, 16) && is_aligned(x, 0, 16)) {
    using Vector = Run<Element, kVector>;
    constexpr int kAtOnce = 4;
    const int vectors = end / kVector;
    for (int first = k / kVector + slice; first < vectors; first += kAtOnce * kSlices) {
      Vector left[kAtOnce] = {}, right[kAtOnce] = {};
      for (int i = 0; i < kAtOnce; ++i) {
        if (first + i * kSlices >= vectors) continue;
        left[i] = reinterpret_cast<const Vector*>(a)[first + i * kSlices];
        right[i] = reinterpret_cast<const Vector*>(x)[first + i * kSlices];
      }
      for (int i = 0; i < kAtOnce * kVector; ++i)
        add(left[i / kVector].at[i % kVector], right[i / kVector].at[i % kVector]);
    }
    k = vectors * kVector;
  }
  if (!A_ALONG_K && x_stride == 1 && is_aligned(x, 0, 16)) {
    // Only many loads at once hide their latency.
    constexpr int kAtOnce = sizeof(Element) > 4 ? 4 : 16;
    const int whole = end / kAtOnce * kAtOnce;
#pragma unroll 1
    for (int first = k + slice * kAtOnce; first < whole; first += kAtOnce * kSlices) {
      const Element* next = a + first * a_stride;
      Element left[kAtOnce];
      for (int i = 0; i < kAtOnce; ++i, next += a_stride) left[i] = *next;
      const auto right = *reinterpret_cast<const Run<Element, kAtOnce>*>(x + first);
      for (int i = 0; i < kAtOnce; ++i) add(left[i], right.at[i]);
    }
    k = whole;
  }
#pragma unroll 8
  for (k += slice; k < end; k += kSlices) add(a[k * a_stride], x[k * x_stride]);

  __shared__ Sum parts[TILE_M][kSlices + 1];
  int count = kSlices;
  if constexpr (A_ALONG_K) {
    sum = reduce_warp(sum, [](Sum one, Sum other) { return one + other; });
    count /= 32;
    if (slice % 32 == 0) parts[own_row][slice / 32] = sum;
  } else {
    parts[own_row][slice] = sum;
  }
  __syncthreads();
  if (threadIdx.x >= TILE_M) return;
  Run<Sum, 1> total{};
  for (int i = 0; i < count; ++i) total.at[0] = total.at[0] + parts[threadIdx.x][i];
  Epilogue<1>(product, place.matrix).finish(total, place.top + threadIdx.x, 0);
}
