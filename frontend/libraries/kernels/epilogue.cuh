// What every kernel for a Product does with its sums.
// Defined by the host: the types SUM, SCALE, C_TYPE and D_TYPE; FUSES, and with it ACTIVATION, BIAS_TYPE and
// AUXILIARY_TYPE.
#pragma once

#include "place.cuh"

constexpr bool kFuses = FUSES;
using Sum = SUM;
using Math = Wide<SCALE>;

/// Finishes runs of `kCount` rows in one matrix of D. Runs start at multiples of their length.
template <int kCount>
class Epilogue {
 public:
  __device__ Epilogue(const Product& product, int matrix)
      : product_(product),
        matrix_(matrix),
        alpha_(value_of<SCALE>(product.alpha)),
        beta_(value_of<SCALE>(product.beta)),
        reads_c_(!(beta_ == Math(0)) || (kFuses && product.fusion.betas.data != nullptr)),
        c_(element<C_TYPE>(reads_c_ ? product.c : product.d, matrix)),
        d_(element<D_TYPE>(product.d, matrix)),
        has_vectors_(has_vectors(product.d, d_) && (!reads_c_ || has_vectors(product.c, c_))) {}

  __device__ void finish(const Run<Sum, kCount>& sums, int row, int column) {
    if (row >= product_.m || column >= product_.n) return;
    if (has_vectors_ && row + kCount <= product_.m) return finish_rows(sums, row, column);
#pragma unroll 1
    for (int i = 0; i < kCount && row + i < product_.m; ++i) {
      Run<Sum, 1> sum{sums.at[0]};
#pragma unroll
      for (int j = 1; j < kCount; ++j) sum.at[0] = i == j ? sums.at[j] : sum.at[0];
      finish_rows(sum, row + i, column);
    }
  }

  /// Where a row lies in a column of `kRows` sums in shared memory. Runs of 8 lie in halves, so that reading
  /// them meets no bank conflicts.
  template <int kRows>
  __device__ static int staged_row(unsigned row) {
    return kCount < 8 ? row : row / 8 * 4 + row % 4 + row % 8 / 4 * (kRows / 2 + 4);
  }

  /// From a tile in shared memory, whose columns are `kRows + 4` apart.
  template <int kRows, int kColumns, int kThreads>
  __device__ void finish_tile(const Sum* tile, unsigned thread, int top, int left) {
    constexpr unsigned kRuns = kRows / kCount, kStep = kThreads / kRuns, kPiece = kCount < 8 ? kCount : 4;
    const int row = thread % kRuns * kCount, first = thread / kRuns;
    const auto sums_at = [own = tile + first * (kRows + 4) + staged_row<kRows>(row)](int column) {
      Run<Sum, kCount> sums;
      for (int i = 0; i < kCount; i += kPiece) {
        reinterpret_cast<Run<Sum, kPiece>&>(sums.at[i]) =
            reinterpret_cast<const Run<Sum, kPiece>&>(own[column * (kRows + 4) + staged_row<kRows>(i)]);
      }
      return sums;
    };
    // The usual case, without a test for each run.
    if (!kFuses && kStep <= kColumns && has_vectors_ && !reads_c_ && !(alpha_ == Math(0)) &&
        top + kRows <= product_.m && left + kColumns <= product_.n) {
      D_TYPE* target = d_ + (left + first) * product_.d.column_stride + top + row;
#pragma unroll 4
      for (int column = 0; column < kColumns; column += kStep, target += kStep * product_.d.column_stride) {
        const Run<Sum, kCount> sums = sums_at(column);
        Math values[kCount];
        for (int i = 0; i < kCount; ++i) values[i] = alpha_ * Math(sums.at[i]);
        store(target, values);
      }
      return;
    }
#pragma unroll 1
    for (int column = 0; first + column < kColumns; column += kStep)
      finish(sums_at(column), top + row, left + first + column);
  }

  __device__ ~Epilogue() {
    // Floats of one sign are in the order of their bits.
    if (kFuses && product_.fusion.d_maximum != nullptr && maximum_ > 0)
      atomicMax(reinterpret_cast<int*>(product_.fusion.d_maximum), __float_as_int(maximum_));
  }

 private:
  template <class T>
  __device__ static bool has_vectors(const View& view, const T* first) {
    return view.row_stride == 1 && is_aligned(first, view.column_stride, alignof(Run<T, kCount>));
  }

  template <int kRows>
  __device__ void finish_rows(Run<Sum, kRows> sums, int row, int column) {
    const auto offset = [&](const View& view) {
      return (kRows == 1 ? row * view.row_stride : row) + column * view.column_stride;
    };
    Math values[kRows], old[kRows] = {};
    if (reads_c_) {
      const auto run = *reinterpret_cast<const Run<C_TYPE, kRows>*>(c_ + offset(product_.c));
      for (int i = 0; i < kRows; ++i) old[i] = widen(run.at[i]);
    }
    // BLAS ignores a matrix whose factor is 0, even if it holds NaNs.
    if (alpha_ == Math(0)) sums = {};
#if FUSES
    fuse(values, sums, old, row, column);
#else
    for (int i = 0; i < kRows; ++i) values[i] = alpha_ * Math(sums.at[i]) + beta_ * old[i];
#endif
    store(d_ + offset(product_.d), values);
  }

  template <int kRows>
  __device__ static void store(D_TYPE* target, const Math (&values)[kRows]) {
    Run<D_TYPE, kRows> run;
    if constexpr (kRows == 1) run.at[0] = narrow<D_TYPE>(values[0]);
    for (int i = 0; i + 1 < kRows; i += 2)
      reinterpret_cast<Run<D_TYPE, 2>&>(run.at[i]) = narrow<D_TYPE>(values[i], values[i + 1]);
    *reinterpret_cast<Run<D_TYPE, kRows>*>(target) = run;
  }

#if FUSES
  /// GELU by its approximation with tanh, or its derivative.
  __device__ static Math gelu(Math x, bool derivative) {
    constexpr Math kFactor = 0.7978845608028654, kCubic = 0.044715;
    const Math inner = kFactor * (x + kCubic * x * x * x);
    const Math gate = kSame<Math, f32> ? __fdividef(1, 1 + __expf(-2 * inner)) : (1 + tanh(inner)) / 2;
    return derivative ? gate + 2 * x * gate * (1 - gate) * kFactor * (1 + 3 * kCubic * x * x) : x * gate;
  }

  template <int kRows>
  __device__ void fuse(Math (&values)[kRows], const Run<Sum, kRows>& sums, Math (&old)[kRows], int row,
                       int column) {
    const Fusion& fusion = product_.fusion;
    const auto with = [&](const View& view, auto type, auto use) {
      if (view.data == nullptr) return;
      auto* const first = element<decltype(type)>(view, matrix_, row, column);
      for (int i = 0; i < kRows; ++i) use(i, first[i * view.row_stride]);
    };
    for (int i = 0; i < kRows; ++i) values[i] = alpha_ * Math(sums.at[i]), old[i] *= beta_;
    with(fusion.alphas, SCALE{}, [&](int i, SCALE alpha) { values[i] *= widen(alpha); });
    with(fusion.betas, SCALE{},
         [&](int i, SCALE beta) { old[i] = widen(beta) == 0 ? 0 : old[i] * widen(beta); });
    with(fusion.a_scale, f32{}, [&](int i, f32 scale) { values[i] *= scale; });
    with(fusion.b_scale, f32{}, [&](int i, f32 scale) { values[i] *= scale; });
    with(fusion.c_scale, f32{}, [&](int i, f32 scale) { old[i] *= scale; });
    for (int i = 0; i < kRows; ++i) values[i] += old[i];
    with(fusion.bias, BIAS_TYPE{}, [&](int i, BIAS_TYPE bias) { values[i] += widen(bias); });
    with(fusion.auxiliary, AUXILIARY_TYPE{}, [&](int i, AUXILIARY_TYPE& input) {
      if constexpr (ACTIVATION == Activation::GeluGradient) values[i] *= gelu(widen(input), true);
      if constexpr (ACTIVATION == Activation::Gelu) input = narrow<AUXILIARY_TYPE>(values[i]);
    });
    for (Math& value : values) {
      if constexpr (ACTIVATION == Activation::Relu) value = value < 0 ? 0 : value;
      if constexpr (ACTIVATION == Activation::Gelu) value = gelu(value, false);
      maximum_ = fmaxf(maximum_, fabsf(value));
    }
    with(fusion.d_scale, f32{}, [&](int i, f32 scale) { values[i] *= scale; });
  }
#endif

  const Product& product_;
  const int matrix_;
  const Math alpha_, beta_;
  const bool reads_c_;
  const C_TYPE* const c_;
  D_TYPE* const d_;
  const bool has_vectors_;
  float maximum_ = 0;
};

/// With as many rows as fill a store of 16 bytes, within reason.
using TileEpilogue = Epilogue<sizeof(D_TYPE) <= 2 ? 8 : 16 / sizeof(D_TYPE)>;
