// A convolution is a matrix product with unfolded images, and a batch of them if it has groups.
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

bool is_pointwise(const Sliding& side) {
  return side.taps == 1 && side.stride == 1 && side.padding == 0 && side.places == side.size;
}

/// Of packed tensors. Unfolding B gives the outputs, and unfolding A the filters.
void multiply_windows(const DnnCall& call, const Convolution& convolution, Unfolded unfolded) {
  constexpr std::size_t kWorkspaceBytes = 16 << 20;
  const Sliding down = sliding(convolution, kHeight), across = sliding(convolution, kWidth);
  const Index groups = convolution.groups, channels = convolution.filters.sizes[kChannels];
  const Index filter_count = convolution.filters.sizes[kCount] / groups;
  const Index places = convolution.outputs.sizes[kCount] * down.places * across.places;
  const Index length = channels * down.taps * across.taps;
  // Each has a row for a place or a filter.
  const View images{convolution.images.data, 0, groups * channels, 1, channels};
  const View filters{convolution.filters.data, 0, length, 1, filter_count * length};
  const View outputs{convolution.outputs.data, 0, groups * filter_count, 1, filter_count};

  Problem problem{{}, call.type, call.type, call.type, call.type};
  problem.library = "dnn";
  problem.scale_type = problem.set_arithmetic(call.type == CUDA_R_64F ? CUBLAS_COMPUTE_64F
                                              : call.allows_tf32 != 0 ? CUBLAS_COMPUTE_32F_FAST_TF32
                                                                      : CUBLAS_COMPUTE_32F);
  Product& product = problem.product;
  product.alpha = one(problem.scale_type);
  if (unfolded == Unfolded::B) {
    problem.set_size(filter_count, places, length, groups);
    product.a = filters, product.b = images, product.d = transposed(outputs);
  } else {
    problem.set_size(length, filter_count, places, groups);
    product.a = transposed(images), product.b = transposed(outputs), product.d = transposed(filters);
  }
  if (!is_pointwise(down) || !is_pointwise(across)) problem.unfolded = unfolded;
  product.windows = {down,
                     across,
                     Divisor::of(down.places),
                     Divisor::of(across.places),
                     Divisor::of(across.taps),
                     Divisor::of(channels)};
  multiply(problem, {call.stream, 0, kWorkspaceBytes, [&] { return allocate(call, kWorkspaceBytes); }});
}

/// With packed images and filters.
void convolve_packed(const DnnCall& call, Convolution convolution) {
  const Tensor outputs = convolution.outputs;
  convolution.outputs = packed_like(call, outputs, false);
  multiply_windows(call, convolution, Unfolded::B);
  unpack(call, convolution.outputs, outputs);
}

}  // namespace

cublasStatus_t warpsim_dnn_outputs(const DnnCall* call, const Convolution* given) {
  return blas_call([&] {
    Convolution convolution = *given;
    convolution.images = packed(*call, given->images, given->groups == 1);
    convolution.filters = packed(*call, given->filters, given->groups == 1);
    convolve_packed(*call, convolution);
  });
}

cublasStatus_t warpsim_dnn_images(const DnnCall* call, const Convolution* given) {
  return blas_call([&] {
    Convolution back = *given;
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
    multiply_windows(*call, convolution, Unfolded::A);
    unpack(*call, convolution.filters, given->filters);
  });
}
