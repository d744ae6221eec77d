// A product on Tensor Cores with mma.sync and cp.async, at any alignment.
// Defined by the host: A_TYPE; MMA, the instruction; TILE_M, TILE_N, TILE_K, THREADS and STAGES;
// PART_M and PART_N, of a warp; A_ALONG_K and B_ALONG_K.
#include "async_copy.cuh"
#include "epilogue.cuh"
#include "windows.cuh"

constexpr int kBytes = sizeof(A_TYPE);
/// A tile is 128 bytes long in k, and one instruction takes 32 of them.
constexpr int kSpan = 128, kMmaK = 32 / kBytes;

template <bool kIsDouble>
struct RegisterFor {
  using Type = unsigned;
};
template <>
struct RegisterFor<true> {
  using Type = double;
};
using Register = RegisterFor<kBytes == 8>::Type;

/// A tile of `kRows` rows of A or B.
template <int kRows, bool kAlongK, bool kUnfolds>
class Operand {
 public:
  static constexpr int kSize = kRows * kSpan;

  __device__ Operand(const View& view, const Windows& windows, int batch, int first_row, int rows, int k,
                     int first_k)
      : view_(view),
        windows_(windows),
        corner_(kUnfolds ? element<A_TYPE>(view, batch) : element<A_TYPE>(view, batch, first_row, first_k)),
        first_row_(first_row),
        rows_(rows - first_row),
        first_k_(first_k),
        k_(k - first_k),
        has_vectors_(kAlongK == kKeptAlongK && (kAlongK ? view.column_stride : view.row_stride) == 1 &&
                     is_aligned(corner_, pitch() | (kUnfolds ? windows.channels.value : 0), 16)) {}

  __device__ void load(char* tile) {
    has_vectors_ ? load_vectors(tile) : load_elements(tile);
    if (!kUnfolds) corner_ += TILE_K * view_.column_stride;
    first_k_ += TILE_K;
    k_ -= TILE_K;
  }

  /// The fragment of 16 rows from `row` on: the upper and the lower rows, for each half of the instruction's
  /// k.
  template <class Word>
  __device__ static void read(Word (&fragment)[4], const char* tile, int row, int k) {
    const int lane = threadIdx.x % 32;
    if constexpr (sizeof(Word) == 8) {
      for (int i = 0; i < 2; ++i)
        fragment[i] = *reinterpret_cast<const Word*>(tile + offset(row + i * 8 + lane / 4, k + lane % 4));
    } else {
      if constexpr (!kHasLdmatrix) {
        for (int i = 0; i < 4; ++i) {
          fragment[i] = *reinterpret_cast<const Word*>(
              tile + offset(row + i % 2 * 8 + lane / 4, k + i / 2 * 4 + lane % 4));
        }
      } else if constexpr (kKeptAlongK) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(fragment[0]), "=r"(fragment[1]), "=r"(fragment[2]), "=r"(fragment[3])
                     : "r"(shared_address(tile) + offset(row + lane % 16, k + lane / 16 * kMmaK / 2)));
      } else {
        asm volatile(
            "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
            : "=r"(fragment[0]), "=r"(fragment[1]), "=r"(fragment[2]), "=r"(fragment[3])
            : "r"(shared_address(tile) + offset(row + lane / 8 % 2 * 8, k + lane / 16 * 8 + lane % 8)));
      }
      // The Tensor Cores drop the bits that TF32 lacks, so half of its last place rounds to nearest.
      if constexpr (kBytes == 4) {
        for (Word& value : fragment) value += isfinite(__uint_as_float(value)) ? 0x1000 : 0;
      }
    }
  }

 private:
  /// No instruction transposes bytes as it reads them.
  static constexpr bool kKeptAlongK = kAlongK || kBytes == 1;
  static constexpr bool kHasLdmatrix = kBytes <= 2 || (kBytes == 4 && kKeptAlongK);
  static constexpr unsigned kLines = kKeptAlongK ? kRows : TILE_K, kLength = kKeptAlongK ? TILE_K : kRows;
  static_assert(kLength * kBytes % kSpan == 0);

  /// Lines lie in spans of 128 bytes, swizzled so that a fragment's reads miss each other's banks.
  __device__ static unsigned offset(unsigned row, unsigned k) {
    const unsigned line = kKeptAlongK ? row : k, byte = (kKeptAlongK ? k : row) * kBytes;
    return (byte / kSpan * kLines + line) * kSpan +
           (byte % kSpan ^ (kHasLdmatrix ? line % 8 * 16 : line % 4 * 32));
  }

  __device__ Index pitch() const { return kAlongK ? view_.row_stride : view_.column_stride; }

  /// Of an element of the tile, counted from the corner.
  __device__ Index place_of(int row, int k, bool& is_present) const {
    if (!kUnfolds) return row * view_.row_stride + k * view_.column_stride;
    row += first_row_, k += first_k_;
    return unfolded(windows_, pitch(), kAlongK ? row : k, kAlongK ? k : row, is_present);
  }

  __device__ void load_vectors(char* tile) {
    constexpr unsigned kVector = 16 / kBytes, kPerLine = kLength / kVector, kStep = THREADS / kPerLine;
    const int line = threadIdx.x / kPerLine, along = threadIdx.x % kPerLine * kVector;
    const int lines = kAlongK ? rows_ : k_,
              present = max(0, min(int{kVector}, (kAlongK ? k_ : rows_) - along));
    const A_TYPE* source = corner_ + line * pitch() + along;
#pragma unroll
    for (int i = 0; i < kLines; i += kStep, source += kStep * pitch()) {
      const int row = kAlongK ? line + i : along, k = kAlongK ? along : line + i;
      bool is_present = line + i < lines;
      if (kUnfolds) source = corner_ + place_of(row, k, is_present);
      copy_async<16>(shared_address(tile) + offset(row, k), source, is_present ? present * kBytes : 0);
    }
  }

  __device__ void load_elements(char* tile) {
    constexpr int kAtOnce = kRows * TILE_K / THREADS < 8 ? kRows * TILE_K / THREADS : 8;
    const auto row_of = [](unsigned i) -> int { return kAlongK ? i / TILE_K : i % kRows; };
    const auto k_of = [](unsigned i) -> int { return kAlongK ? i % TILE_K : i / kRows; };
#pragma unroll 1
    for (unsigned first = threadIdx.x; first < kRows * TILE_K; first += kAtOnce * THREADS) {
      A_TYPE values[kAtOnce] = {};
      for (int i = 0; i < kAtOnce; ++i) {
        const int row = row_of(first + i * THREADS), k = k_of(first + i * THREADS);
        bool is_present = row < rows_ && k < k_;
        const Index place = place_of(row, k, is_present);
        if (is_present) values[i] = corner_[place];
      }
      for (int i = 0; i < kAtOnce; ++i)
        *reinterpret_cast<A_TYPE*>(tile + offset(row_of(first + i * THREADS), k_of(first + i * THREADS))) =
            values[i];
    }
  }

  const View& view_;
  const Windows& windows_;
  const A_TYPE* corner_;  // of the tile, or of the images that it unfolds
  const int first_row_, rows_;
  int first_k_, k_;  // the second is what is left
  const bool has_vectors_;
};

/// Adds to 16 x 8 sums. `b` is a fragment of 16 columns, of which `half` picks 8.
template <class T, class R>
__device__ void multiply(T (&sums)[4], const R (&a)[4], const R (&b)[4], int half) {
#define OPERANDS(kind)                                                      \
  " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" : kind(sums[0]), \
                                                             kind(sums[1]), \
                                                             kind(sums[2]), \
                                                             kind(sums[3])  \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[half]), "r"(b[half + 2])
  if constexpr (kSame<T, f32>) {
    asm(MMA OPERANDS("+f"));
  } else if constexpr (kSame<T, s32>) {
    asm(MMA OPERANDS("+r"));
  } else {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(a[0]), "d"(a[1]), "d"(b[half]));
#else
    for (int i = 0; i < 2; ++i) {
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
          : "+d"(sums[2 * i]), "+d"(sums[2 * i + 1])
          : "d"(a[i]), "d"(b[half]));
    }
#endif
  }
}

using A = Operand<TILE_M, A_ALONG_K, UNFOLDS_A>;
using B = Operand<TILE_N, B_ALONG_K, UNFOLDS_B>;

extern "C" __global__ void __launch_bounds__(THREADS) KERNEL(const __grid_constant__ Product product) {
  const Place place(product, blockIdx.x, TILE_M, TILE_N, TILE_K);
  A a(product.a, product.windows, place.batch, place.top, product.m, product.k, place.first_step * TILE_K);
  B b(product.b, product.windows, place.batch, place.left, product.n, product.k, place.first_step * TILE_K);
  const auto a_tile = [](int stage) { return shared_memory + stage * (A::kSize + B::kSize); };
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const int top = warp % (TILE_M / PART_M) * PART_M, left = warp / (TILE_M / PART_M) * PART_N;

  Sum sums[PART_M / 16][PART_N / 8][4] = {};
  const auto load = [&](int stage) {
    a.load(a_tile(stage));
    b.load(a_tile(stage) + A::kSize);
  };
  run_pipeline<STAGES>(place.steps, load, [&](int stage) {
#pragma unroll
    for (int k = 0; k < TILE_K; k += kMmaK) {
      Register rows[PART_M / 16][4], columns[PART_N / 16][4];
      for (int i = 0; i < PART_M / 16; ++i) A::read(rows[i], a_tile(stage), top + i * 16, k);
      for (int j = 0; j < PART_N / 16; ++j) B::read(columns[j], a_tile(stage) + A::kSize, left + j * 16, k);
      for (int j = 0; j < PART_N / 8; ++j) {
        for (int i = 0; i < PART_M / 16; ++i) multiply(sums[i][j], rows[i], columns[j / 2], j % 2);
      }
    }
  });

  constexpr int kPitch = TILE_M + 4;
  Sum* const tile = reinterpret_cast<Sum*>(shared_memory);
  Sum* const own = tile + (left + lane % 4 * 2) * kPitch + TileEpilogue::staged_row<TILE_M>(top + lane / 4);
  __syncthreads();
#pragma unroll
  for (int j = 0; j < PART_N / 8; ++j) {
#pragma unroll
    for (int i = 0; i < PART_M / 4; ++i)
      own[(j * 8 + i % 2) * kPitch + TileEpilogue::staged_row<TILE_M>(i / 2 * 8)] = sums[i / 4][j][i % 4];
  }
  __syncthreads();
  TileEpilogue(product, place.matrix)
      .finish_tile<TILE_M, TILE_N, THREADS>(tile, threadIdx.x, place.top, place.left);
}
