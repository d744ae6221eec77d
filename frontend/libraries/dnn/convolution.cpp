// A convolution is a matrix product with unfolded images, and a batch of them if it has groups.
#include <algorithm>
#include <array>
#include <climits>

#include "frontend/libraries/blas/multiply.hpp"
#include "frontend/libraries/dnn/layouts.hpp"

using namespace warpsim::libraries;

namespace {

Sliding sliding(const Convolution& convolution, Dimension side) {
  const auto size = [&](const Tensor& tensor) { return static_cast<int>(tensor.sizes[side]); };
  const int at = side - kHeight;
  return {size(convolution.images), size(convolution.filters), size(convolution.outputs),
          convolution.stride[at],   convolution.padding[at],   convolution.dilation[at]};
}

bool is_pointwise(const Convolution& convolution) {
  return std::ranges::all_of(std::array{kHeight, kWidth}, [&](Dimension dimension) {
    const Sliding side = sliding(convolution, dimension);
    return side.taps == 1 && side.stride == 1 && side.padding == 0 && side.places == side.size;
  });
}

Problem new_problem(const DnnCall& call, const Convolution& convolution) {
  const auto [count, channels, height, width] = convolution.images.sizes;
  if (count * channels * height * width > UINT_MAX) refuse("a convolution of 2^32 elements or more");
  Problem problem{{}, call.type, call.type, call.type, call.type};
  problem.library = "dnn";
  problem.scale_type = problem.set_arithmetic(call.type == CUDA_R_64F ? CUBLAS_COMPUTE_64F
                                              : call.allows_tf32 != 0 ? CUBLAS_COMPUTE_32F_FAST_TF32
                                                                      : CUBLAS_COMPUTE_32F);
  problem.product.alpha = one(problem.scale_type);
  const Sliding down = sliding(convolution, kHeight), across = sliding(convolution, kWidth);
  problem.product.windows = {down,
                             across,
                             Divisor::of(down.places),
                             Divisor::of(across.places),
                             Divisor::of(across.taps),
                             Divisor::of(convolution.filters.sizes[kChannels]),
                             static_cast<unsigned>(channels)};
  return problem;
}

void solve(const DnnCall& call, const Problem& problem) {
  constexpr std::size_t kWorkspaceBytes = 16 << 20;
  multiply(problem, {call.stream, 0, kWorkspaceBytes, [&] { return allocate(call, kWorkspaceBytes); }});
}

/// A packed convolution's tensors, with a row for each place or filter and a matrix for each group.
struct Matrices {
  Index groups, filter_count, places, length;
  View images, filters, outputs;

  explicit Matrices(const Convolution& convolution) : groups(convolution.groups) {
    const auto [all_filters, channels, height, width] = convolution.filters.sizes;
    const auto& sizes = convolution.outputs.sizes;
    filter_count = all_filters / groups;
    places = sizes[kCount] * sizes[kHeight] * sizes[kWidth];
    length = channels * height * width;
    images = {convolution.images.data, 0, groups * channels, 1, channels};
    filters = {convolution.filters.data, 0, length, 1, filter_count * length};
    outputs = {convolution.outputs.data, 0, all_filters, 1, filter_count};
  }
};

/// With packed images and filters.
void convolve_packed(const DnnCall& call, Convolution convolution) {
  const Tensor outputs = convolution.outputs;
  // One image in planes is a matrix too, though only TF32's kernels in cuDNN write it as such.
  const bool writes_planes =
      !has_channels_last(outputs) && outputs.sizes[kCount] == 1 && call.type == CUDA_R_32F;
  if (!writes_planes) convolution.outputs = packed_like(call, outputs, false);
  const Matrices all(convolution);
  Problem problem = new_problem(call, convolution);
  problem.set_size(all.filter_count, all.places, all.length, all.groups);
  Product& product = problem.product;
  product.a = all.filters, product.b = all.images, product.d = transposed(all.outputs);
  if (!is_pointwise(convolution)) problem.unfolded = Unfolded::B;
  if (writes_planes) {
    product.d = {outputs.data, 0, all.places, 1, all.filter_count * all.places};
    problem.transpose();
  }
  solve(call, problem);
  unpack(call, convolution.outputs, outputs);
}

/// A pointwise convolution of one group is a product in either layout. `filters` has a row for each channel
/// of the `target`.
void mix_channels(const DnnCall& call, const Convolution& convolution, const Tensor& source,
                  const View& filters, const Tensor& target) {
  const auto [count, channels, height, width] = source.sizes;
  const Index pixels = height * width, results = target.sizes[kChannels];
  Problem problem = new_problem(call, convolution);
  Product& product = problem.product;
  if (has_channels_last(source) && has_channels_last(target)) {
    problem.set_size(results, count * pixels, channels, 1);
    product.a = filters, product.b = {source.data, 0, channels, 1}, product.d = {target.data, 0, 1, results};
  } else {
    problem.set_size(pixels, results, channels, count);
    product.a = {source.data, 0, 1, pixels, channels * pixels}, product.b = filters;
    product.b.batch_stride = 0;  // the images share it
    product.d = {target.data, 0, 1, pixels, results * pixels};
  }
  solve(call, problem);
}

}  // namespace

cublasStatus_t warpsim_dnn_outputs(const DnnCall* call, const Convolution* given) {
  return blas_call([&] {
    Convolution convolution = *given;
    if (is_pointwise(convolution) && given->groups == 1)
      return mix_channels(*call, convolution, given->images, Matrices(convolution).filters, given->outputs);
    convolution.images = packed(*call, given->images, given->groups == 1);
    convolution.filters = packed(*call, given->filters, given->groups == 1);
    convolve_packed(*call, convolution);
  });
}

cublasStatus_t warpsim_dnn_images(const DnnCall* call, const Convolution* given) {
  return blas_call([&] {
    Convolution back = *given;
    if (is_pointwise(back) && given->groups == 1)
      return mix_channels(*call, back, given->outputs, transposed(Matrices(back).filters), given->images);
    back.images = spread(*call, given->outputs, given->stride, given->groups == 1);
    back.filters = reversed(*call, given->filters, given->groups);
    back.outputs = given->images;
    for (const int at : {0, 1}) {
      back.stride[at] = 1;
      back.padding[at] =
          static_cast<int>(given->filters.sizes[kHeight + at] - 1) * given->dilation[at] - given->padding[at];
    }
    convolve_packed(*call, back);
  });
}

cublasStatus_t warpsim_dnn_filters(const DnnCall* call, const Convolution* given) {
  return blas_call([&] {
    Convolution convolution = *given;
    convolution.images = packed(*call, given->images, given->groups == 1);
    convolution.outputs = packed(*call, given->outputs, false);
    convolution.filters = packed_like(*call, given->filters, given->groups == 1);
    const Matrices all(convolution);
    Problem problem = new_problem(*call, convolution);
    problem.set_size(all.length, all.filter_count, all.places, all.groups);
    Product& product = problem.product;
    product.a = transposed(all.images), product.b = transposed(all.outputs),
    product.d = transposed(all.filters);
    if (!is_pointwise(convolution)) problem.unfolded = Unfolded::A;
    solve(*call, problem);
    unpack(*call, convolution.filters, given->filters);
  });
}
