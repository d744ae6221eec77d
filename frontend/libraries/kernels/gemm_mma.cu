// A product on Tensor Cores with mma.sync and cp.async, at any alignment.
// Defined by the host: A_TYPE; MMA, the instruction; TILE_M, TILE_N, TILE_K, THREADS and STAGES;
// PART_M and PART_N, of a warp; A_ALONG_K and B_ALONG_K.
#include "async_copy.cuh"
#include "epilogue.cuh"
#include "windows.cuh"

constexpr int kBytes = sizeof(A_TYPE);
/// A tile is 128 bytes long in k, and one instruction takes 32 of them.
constexpr int kSpan = 128, kMmaK = 32 / kBytes, kStageSize = (TILE_M + TILE_N) * kSpan;

template <bool kIsDouble>
struct RegisterFor {
  using Type = unsigned;
};
template <>
struct RegisterFor<true> {
  using Type = double;
};
using Register = RegisterFor<kBytes == 8>::Type;

/// The Tensor Cores would drop the bits that TF32 lacks.
__device__ unsigned round_to_tf32(unsigned value) {
#if __CUDA_ARCH__ >= 900
  asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(value) : "f"(__uint_as_float(value)));
  return value;
#else
  return value + (isfinite(__uint_as_float(value)) ? 0x1000 : 0);
#endif
}

/// A tile of `kRows` rows of A or B. It is copied line by line, as it lies in memory.
template <int kRows, bool kAlongK, bool kUnfolds, bool kIsB>
class Operand {
 public:
  static constexpr int kSize = kRows * kSpan;

  /// The warp multiplies the tile's rows from `own_row` on. `tile` is that of the first stage.
  __device__ Operand(const View& view, const Windows& windows, int batch, int first_row, int rows, int k,
                     int first_k, int own_row, char* tile)
      : view_(view),
        windows_(windows),
        matrix_(element<A_TYPE>(view, batch)),
        tile_(tile),
        first_row_(first_row),
        rows_(rows - first_row),
        k_(k),
        first_k_(first_k),
        pitch_(kept(kAlongK ? view.row_stride : view.column_stride)),
        vector_rows_(kept(rows_ - vector_row())),
        vector_k_(kept(k - vector_k())),
        fragment_(kept(shared_address(tile) + fragment_offset(own_row))),
        target_(kept(shared_address(tile) + offset(vector_row(), vector_k()))),
        source_(element<A_TYPE>(view, batch, first_row + vector_row(), first_k + vector_k())) {
    const bool has_vectors = kAlongK == kKeptAlongK &&
                             (kAlongK ? view.column_stride : view.row_stride) == 1 &&
                             is_aligned(matrix_, pitch_ | (kUnfolds ? windows.channels.value : 0), 16) &&
                             (kAlongK || rows_ >= kRows || rows_ % kVector == 0);
    vectors_end_ = kept(!has_vectors ? 0 : kAlongK && k % kVector != 0 ? k / TILE_K * TILE_K : k);
    if constexpr (kUnfolds && kAlongK) {
      for (int i = 0; i < kCopies; ++i)
        own_windows_[i] = Window(windows, first_row + vector_row() + i * kStep);
    }
  }

  __device__ void load(int stage) {
    __builtin_expect(first_k_ < vectors_end_, true) ? load_vectors(stage)
                                                    : load_elements(tile_ + stage * kStageSize);
    source_ += kAlongK ? TILE_K : TILE_K * pitch_;
    first_k_ += TILE_K;
  }

  /// The fragment of the warp's 16 rows from `row` on, in quarters.
  template <class Word>
  __device__ void read(Word (&fragment)[4], int stage, int row, int k) const {
    const unsigned own = fragment_ + stage * kStageSize;
    if constexpr (sizeof(Word) == 8) {
      for (int i = 0; i < 2; ++i)
        asm volatile("ld.shared.f64 %0, [%1];" : "=d"(fragment[i]) : "r"(moved(own, row + i * 8, k)));
    } else {
      if constexpr (!kHasLdmatrix) {
        for (int i = 0; i < 4; ++i) {
          asm volatile("ld.shared.b32 %0, [%1];"
                       : "=r"(fragment[i])
                       : "r"(moved(own, row + row_of_quarter(i), k + k_of_quarter(i))));
        }
      } else if constexpr (kKeptAlongK) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(fragment[0]), "=r"(fragment[1]), "=r"(fragment[2]), "=r"(fragment[3])
                     : "r"(moved(own, row, k)));
      } else {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(fragment[0]), "=r"(fragment[1]), "=r"(fragment[2]), "=r"(fragment[3])
                     : "r"(moved(own, row, k)));
      }
      if constexpr (kBytes == 4) {
        for (Word& value : fragment) value = round_to_tf32(value);
      }
    }
  }

 private:
  /// No instruction transposes bytes as it reads them.
  static constexpr bool kKeptAlongK = kAlongK || kBytes == 1;
  static constexpr bool kHasLdmatrix = kBytes <= 2 || (kBytes == 4 && kKeptAlongK);
  static constexpr int kLines = kKeptAlongK ? kRows : TILE_K, kLength = kKeptAlongK ? TILE_K : kRows;
  static constexpr int kVector = 16 / kBytes, kPerLine = kLength / kVector;
  static constexpr int kStep = THREADS / kPerLine, kCopies = kLines / kStep;
  static_assert(kLength * kBytes % kSpan == 0);

  /// Lines lie in spans of 128 bytes, swizzled so that a fragment's reads miss each other's banks.
  __device__ static unsigned offset(unsigned row, unsigned k) {
    const unsigned line = kKeptAlongK ? row : k, byte = (kKeptAlongK ? k : row) * kBytes;
    return (byte / kSpan * kLines + line) * kSpan +
           (byte % kSpan ^ (kHasLdmatrix ? line % 8 * 16 : line % 4 * 32));
  }

  /// The address so much further on, by constants that have no bit in common with its own row and k. Most
  /// of the distance then costs no instruction.
  __device__ static unsigned moved(unsigned address, unsigned row, unsigned k) {
    return (address ^ offset(row, k) % kSpan) + offset(row, k) / kSpan * kSpan;
  }

  /// In the order in which an instruction wants its registers: all four of A, or two of B.
  __device__ static unsigned row_of_quarter(unsigned i) { return (kIsB ? i / 2 : i % 2) * 8; }
  __device__ static unsigned k_of_quarter(unsigned i) { return (kIsB ? i % 2 : i / 2) * kMmaK / 2; }

  __device__ static unsigned fragment_offset(unsigned row) {
    const unsigned lane = threadIdx.x % 32;
    if (!kHasLdmatrix) return offset(row + lane / 4, lane % 4);
    return offset(row + row_of_quarter(lane / 8) + (kKeptAlongK ? lane % 8 : 0),
                  k_of_quarter(lane / 8) + (kKeptAlongK ? 0 : lane % 8));
  }

  /// Hides where a value comes from, or the compiler would work it out again in every step.
  template <class T>
  __device__ static T kept(T value) {
    return __shfl_sync(~0U, value, threadIdx.x % 32);
  }

  /// Where the first of the thread's vectors lies in a tile.
  __device__ static int vector_row() {
    return kAlongK ? threadIdx.x / kPerLine : threadIdx.x % kPerLine * kVector;
  }
  __device__ static int vector_k() {
    return kAlongK ? threadIdx.x % kPerLine * kVector : threadIdx.x / kPerLine;
  }

  __device__ void load_vectors(int stage) {
    const int k = vector_k_ - first_k_,
              lines = kAlongK ? (k > 0 ? vector_rows_ : 0) : (vector_rows_ > 0 ? k : 0);
    const unsigned target = target_ + stage * kStageSize;
    const Tap tap(windows_, kAlongK ? k_ - k : first_row_ + vector_row());
    const A_TYPE* source = source_;
#pragma unroll
    for (int i = 0; i < kLines; i += kStep, source += kStep * pitch_) {
      bool is_present = i < lines;
      if constexpr (kUnfolds) {
        const Window window = kAlongK ? own_windows_[i / kStep] : Window(windows_, k_ - k + i);
        source = matrix_ + unfolded(windows_, window, tap, is_present);
      }
      copy_async<16>(kAlongK ? moved(target, i, 0) : moved(target, 0, i), source, is_present);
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
        const int at_row = first_row_ + row, at_k = first_k_ + k;
        bool is_present = row < rows_ && at_k < k_;
        const Index place = kUnfolds ? unfolded<kAlongK>(windows_, at_row, at_k, is_present)
                                     : at_row * view_.row_stride + at_k * view_.column_stride;
        if (is_present) values[i] = matrix_[place];
      }
      for (int i = 0; i < kAtOnce; ++i)
        *reinterpret_cast<A_TYPE*>(tile + offset(row_of(first + i * THREADS), k_of(first + i * THREADS))) =
            values[i];
    }
  }

  const View& view_;
  const Windows& windows_;
  const A_TYPE* const matrix_;
  char* const tile_;
  const int first_row_, rows_, k_;
  int first_k_;
  int vectors_end_;  // the tiles from this k on are read element by element
  const Index pitch_;
  const int vector_rows_, vector_k_;  // from the thread's first vector to the edges
  const unsigned fragment_, target_;  // the thread's, in the first stage
  const A_TYPE* source_;
  Window own_windows_[kCopies];
};

/// Adds to 16 x 8 sums. `b` is a fragment of 16 columns, of which `half` picks 8.
template <class T, class R>
__device__ void multiply(T (&sums)[4], const R (&a)[4], const R (&b)[4], int half) {
#define OPERANDS(kind)                                                      \
  " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" : kind(sums[0]), \
                                                             kind(sums[1]), \
                                                             kind(sums[2]), \
                                                             kind(sums[3])  \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * half]), "r"(b[2 * half + 1])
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

using A = Operand<TILE_M, A_ALONG_K, UNFOLDS_A, false>;
using B = Operand<TILE_N, B_ALONG_K, UNFOLDS_B, true>;

extern "C" __global__ void __launch_bounds__(THREADS, 1) KERNEL(const __grid_constant__ Product product) {
  const Place place(product, blockIdx.x, TILE_M, TILE_N, TILE_K);
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const int top = warp % (TILE_M / PART_M) * PART_M, left = warp / (TILE_M / PART_M) * PART_N;
  A a(product.a, product.windows, place.batch, place.top, product.m, product.k, place.first_step * TILE_K,
      top, shared_memory);
  B b(product.b, product.windows, place.batch, place.left, product.n, product.k, place.first_step * TILE_K,
      left, shared_memory + A::kSize);

  Sum sums[PART_M / 16][PART_N / 8][4] = {};
  const auto load = [&](int stage) {
    a.load(stage);
    b.load(stage);
  };
  run_pipeline<STAGES>(place.steps, load, [&](int stage) {
#pragma unroll
    for (int k = 0; k < TILE_K; k += kMmaK) {
      Register rows[PART_M / 16][4], columns[PART_N / 16][4];
      for (int i = 0; i < PART_M / 16; ++i) a.read(rows[i], stage, i * 16, k);
      for (int j = 0; j < PART_N / 16; ++j) b.read(columns[j], stage, j * 16, k);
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
