// A product on the ordinary pipes, for FP32 and complex numbers at any strides.
// Defined by the host: A_TYPE; TILE_M, TILE_N, TILE_K, THREADS and STAGES; PART_M and PART_N, of a thread;
// A_ALONG_K and B_ALONG_K.
#include "async_copy.cuh"
#include "epilogue.cuh"
#include "windows.cuh"

using Element = A_TYPE;
constexpr int kRun = 16 / sizeof(Element);

/// A tile of `kLines` rows of A or B. It lies in shared memory by columns, however it lies in global memory.
template <int kLines, bool kAlongK, bool kUnfolds>
class Operand {
 public:
  static constexpr int kPitch = kLines + kRun, kSize = TILE_K * kPitch;

  __device__ Operand(const View& view, const Windows& windows, int batch, int first_line, int lines, int k,
                     int first_k)
      : windows_(windows), step_(TILE_K * view.column_stride), k_(first_k + own_k()), left_(k - k_) {
    for (int i = 0; i < kCopies; ++i) {
      // Rows beyond the edge repeat the last, and their sums are dropped.
      lines_[i] = min(first_line + own_line() + i * kLineStep, lines - 1);
      sources_[i] = kUnfolds ? element<Element>(view, batch)
                             : element<Element>(view, batch, lines_[i], k_ + i * kKStep);
    }
  }

  __device__ void load(Element* tile) {
    const unsigned target = shared_address(tile + own_k() * kPitch + own_line());
    for (int i = 0; i < kCopies; ++i) {
      bool is_present = i * kKStep < left_;
      const Element* source = sources_[i];
      if (kUnfolds) source += unfolded<kAlongK>(windows_, lines_[i], k_ + i * kKStep, is_present);
      if (!kUnfolds) sources_[i] += step_;
      copy_async<sizeof(Element)>(target + i * (kKStep * kPitch + kLineStep) * sizeof(Element), source,
                                  is_present);
    }
    k_ += TILE_K;
    left_ -= TILE_K;
  }

  /// A thread's `kCount` rows are runs, spread evenly over the tile.
  template <int kCount>
  __device__ static void read(Element (&values)[kCount], const Element* tile, int k, int place,
                              bool conjugate) {
    for (int i = 0; i < kCount; i += kRun) {
      const auto run =
          reinterpret_cast<const Run<Element, kRun>&>(tile[k * kPitch + line_of<kCount>(place, i)]);
      for (int j = 0; j < kRun; ++j) values[i + j] = conjugate_if(conjugate, run.at[j]);
    }
  }

  template <int kCount>
  __device__ static int line_of(int place, int i) {
    return place * kRun + i / kRun * (kLines / kCount * kRun) + i % kRun;
  }

 private:
  static_assert(THREADS % (kAlongK ? TILE_K : kLines) == 0 && kLines * TILE_K % THREADS == 0);
  static constexpr int kCopies = kLines * TILE_K / THREADS;
  static constexpr int kLineStep = kAlongK ? THREADS / TILE_K : 0, kKStep = kAlongK ? 0 : THREADS / kLines;

  __device__ static int own_k() { return kAlongK ? threadIdx.x % TILE_K : threadIdx.x / kLines; }
  __device__ static int own_line() { return kAlongK ? threadIdx.x / TILE_K : threadIdx.x % kLines; }

  const Windows& windows_;
  const Element* sources_[kCopies];
  int lines_[kCopies];
  const Index step_;
  int k_, left_;
};

using A = Operand<TILE_M, A_ALONG_K, UNFOLDS_A>;
using B = Operand<TILE_N, B_ALONG_K, UNFOLDS_B>;

extern "C" __global__ void __launch_bounds__(THREADS, 2) KERNEL(const __grid_constant__ Product product) {
  const Place place(product, blockIdx.x, TILE_M, TILE_N, TILE_K);
  A a(product.a, product.windows, place.batch, place.top, product.m, product.k, place.first_step * TILE_K);
  B b(product.b, product.windows, place.batch, place.left, product.n, product.k, place.first_step * TILE_K);
  const auto a_tile = [](int stage) {
    return reinterpret_cast<Element*>(shared_memory) + stage * (A::kSize + B::kSize);
  };

  // A warp is 8 x 4 threads, so that few of its reads differ.
  constexpr unsigned kWarpsDown = TILE_M / PART_M / 8;
  const unsigned warp = threadIdx.x / 32;
  const int down = warp % kWarpsDown * 8 + threadIdx.x / 2 % 8;
  const int across = warp / kWarpsDown * 4 + threadIdx.x % 32 / 16 * 2 + threadIdx.x % 2;

  Sum sums[PART_N][PART_M] = {};
  const auto load = [&](int stage) {
    a.load(a_tile(stage));
    b.load(a_tile(stage) + A::kSize);
  };
  run_pipeline<STAGES>(place.steps, load, [&](int stage) {
#pragma unroll
    for (int k = 0; k < TILE_K; ++k) {
      Element column[PART_M], row[PART_N];
      A::read(column, a_tile(stage), k, down, product.a.is_conjugate);
      B::read(row, a_tile(stage) + A::kSize, k, across, product.b.is_conjugate);
      for (int j = 0; j < PART_N; ++j) {
        // To and fro, so that each instruction shares an operand with the last.
        for (int turn = 0; turn < PART_M; ++turn) {
          const int i = j % 2 == 0 ? turn : PART_M - 1 - turn;
          add_product(sums[j][i], column[i], row[j]);
        }
      }
    }
  });

  // Through shared memory, a column of each thread at a time, which keeps the epilogue's code short.
  Epilogue<kRun> epilogue(product, place.matrix);
  Sum* const own = reinterpret_cast<Sum*>(shared_memory) + threadIdx.x;
  __syncthreads();
#pragma unroll
  for (int j = 0; j < PART_N; j += kRun) {
    for (int i = 0; i < kRun * PART_M; ++i) own[i * THREADS] = sums[j + i / PART_M][i % PART_M];
#pragma unroll 1
    for (int i = 0; i < kRun * PART_M; i += kRun) {
      Run<Sum, kRun> run;
      for (int row = 0; row < kRun; ++row) run.at[row] = own[(i + row) * THREADS];
      epilogue.finish(run, place.top + A::line_of<PART_M>(down, i % PART_M),
                      place.left + B::line_of<PART_N>(across, j + i / PART_M));
    }
  }
}
