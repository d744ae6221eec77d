// The parameters of the linear-algebra kernels, as both the host and the kernels see them.
#pragma once

namespace warpsim::libraries {

using Index = long long;

/// A batch of matrices in device memory. Strides count elements.
struct View {
  const void* data = nullptr;
  Index first = 0, row_stride = 1, column_stride = 0, batch_stride = 0;
  bool is_array = false;  // `data` holds a pointer for each matrix
  bool is_conjugate = false;
};

/// A factor, in device memory if it has a pointer.
struct Scalar {
  const void* pointer = nullptr;
  unsigned long long bits[2] = {};
};

enum class Activation { None, Relu, Gelu, GeluGradient };

/// What cuBLASLt fuses into a product. Each View that has data is as large as D, by strides of 0 if need be.
struct Fusion {
  View alphas, betas;  // in place of the scalars
  View a_scale, b_scale, c_scale, d_scale;
  View bias;
  View auxiliary;  // the activation's input: GELU writes it, and its gradient reads it
  float* d_maximum = nullptr;
};

/// Dividing in hardware would hold a small kernel up for hundreds of cycles.
struct Divisor {
  unsigned long long reciprocal = 0;  // in 2^-64ths, rounded up; 0 for a divisor of 1
  unsigned value = 1;

  static Divisor of(Index value) { return {~0ULL / value + 1, static_cast<unsigned>(value)}; }
};

/// How a launch cuts a product up. Tiles are numbered across bands of a few columns, so that those which run
/// together share their operands in L2.
struct Tiling {
  static constexpr unsigned kBand = 8;
  Divisor in_matrix, in_band, last_band_width;  // in tiles
  Divisor splits;                               // of k. Each gives a matrix of its own in D
  unsigned tiles = 0, whole_bands = 0, steps_in_split = 0;
};

/// How a convolution's filter moves along one side of an image.
struct Sliding {
  int size, taps, places;  // of the image, the filter and the output
  int stride, padding, dilation;
};

/// Unfolds images into a matrix that is never stored. It has a line for each place of the filter, which holds
/// the channels under each tap. The images lie pixel by pixel, and have under 2^32 elements.
struct Windows {
  Sliding down, across;
  Divisor places_down, places_across, taps_across, channels;
  unsigned pitch;  // of pixels, as in the matrix's View
};

/// D = alpha A B'  + beta C, where A is m x k and B is n x k.
struct Product {
  Tiling tiling;
  int m = 0, n = 0, k = 0, batches = 1;
  View a, b, c, d;
  Scalar alpha, beta;
  Fusion fusion;
  Windows windows{};  // of A or B, if the kernel unfolds one
};

/// Of an operation on each element of matrices, or a reduction of vectors.
struct Elements {
  View x, y, z;
  Scalar alpha, beta;
  Index rows = 0, columns = 1;
};

/// Strides count elements.
struct Tensor {
  void* data;
  Index sizes[4], strides[4];
};

/// Of a copy between two layouts, whose last two dimensions are rows and columns. It reads along rows and
/// writes along columns. The target gets zeros where it is larger.
struct Rearrangement {
  Tensor source, target;
  Divisor tiles_across, tiles_down, inner;
};

/// Batch normalisation with known statistics. It also writes what PyTorch keeps for the backward pass.
struct Normalisation {
  Tensor input, output;  // dense, and in the same layout
  const float *gains, *biases, *means, *variances;
  float *kept_means, *kept_inverse_deviations;
  float epsilon;
};

}  // namespace warpsim::libraries
