// Reduces vectors to a number, in z. With several blocks, each leaves its part in `parts`, and a second
// launch of one block, which is told their `count`, finishes. Defined by the host: OPERATION; the types
// ELEMENT and RESULT; THREADS.
#include "numbers.cuh"

using Math = Wide<ELEMENT>;

template <class T>
__device__ Complex<T> as_complex(T value) {
  return value;
}
template <class T>
__device__ Complex<T> as_complex(Complex<T> value) {
  return value;
}
using Real = decltype(as_complex(Math{}).re);

/// BLAS's measure of an element, which needs no root.
__device__ inline Real magnitude(Math value) { return abs(as_complex(value).re) + abs(as_complex(value).im); }

struct dot {
  Math sum = 0;

  __device__ void take(Math x, Math y, Index) { add_product(sum, x, y); }
  __device__ dot with(dot other) const { return {sum + other.sum}; }
  __device__ Math result() const { return sum; }
};

struct asum {
  Real sum = 0;

  __device__ void take(Math x, Math, Index) { sum += magnitude(x); }
  __device__ asum with(asum other) const { return {sum + other.sum}; }
  __device__ Real result() const { return sum; }
};

/// Blue's way: squares that would overflow or underflow are scaled and summed apart.
struct nrm2 {
  static constexpr bool kIsFloat = kSame<Real, f32>;
  static constexpr Real kLimit = kIsFloat ? 0x1p40 : 0x1p400, kScale = kIsFloat ? 0x1p90 : 0x1p600;
  Real small = 0, medium = 0, large = 0;

  __device__ void add(Real value) {
    const Real size = abs(value);
    const Real scaled = size > kLimit ? size * (1 / kScale) : size < 1 / kLimit ? size * kScale : size;
    large += size > kLimit ? scaled * scaled : 0;
    small += size < 1 / kLimit ? scaled * scaled : 0;
    medium += size > kLimit || size < 1 / kLimit ? 0 : scaled * scaled;
  }
  __device__ void take(Math x, Math, Index) {
    add(as_complex(x).re);
    if (!kSame<Math, Real>) add(as_complex(x).im);
  }
  __device__ nrm2 with(nrm2 other) const {
    return {small + other.small, medium + other.medium, large + other.large};
  }
  __device__ Real result() const {
    if (large > 0) return sqrt(large + medium / kScale / kScale) * kScale;
    return medium == 0 ? sqrt(small) / kScale : sqrt(medium + small / kScale / kScale);
  }
};

/// The first of the largest or the smallest, counted from 1.
template <bool kLargest>
struct Extreme {
  Real size = 0;
  Index place = 0;

  __device__ void take(Math x, Math, Index i) { *this = with({magnitude(x), i + 1}); }
  __device__ Extreme with(Extreme other) const {
    const bool beats = other.size == size ? other.place < place
                       : kLargest         ? other.size > size
                                          : other.size < size;
    return other.place != 0 && (place == 0 || beats) ? other : *this;
  }
  __device__ Index result() const { return place; }
};
using iamax = Extreme<true>;
using iamin = Extreme<false>;

using Part = OPERATION;

extern "C" __global__ void __launch_bounds__(THREADS)
    KERNEL(const __grid_constant__ Elements all, Part* parts, int count) {
  const auto combine = [](Part one, Part other) { return one.with(other); };
  Part part;
  for (int i = threadIdx.x; i < count; i += THREADS) part = part.with(parts[i]);
  if (count == 0) {
    const auto *const x = element<ELEMENT>(all.x, 0), *const y = element<ELEMENT>(all.y, 0);
#pragma unroll 4
    for (Index i = blockIdx.x * THREADS + threadIdx.x; i < all.rows; i += gridDim.x * THREADS) {
      part.take(conjugate_if(all.x.is_conjugate, widen(x[i * all.x.row_stride])),
                kSame<Part, dot> ? widen(y[i * all.y.row_stride]) : Math(0), i);
    }
  }

  __shared__ __align__(16) char memory[THREADS / 32 * sizeof(Part)];
  Part* const of_warps = reinterpret_cast<Part*>(memory);
  part = reduce_warp(part, combine);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = part;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < THREADS / 32; ++warp) part = part.with(of_warps[warp]);
  if (gridDim.x > 1) parts[blockIdx.x] = part;
  if (gridDim.x == 1) *element<RESULT>(all.z, 0) = narrow<RESULT>(part.result());
}
