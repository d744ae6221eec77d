#include "frontend/libraries/dnn/layouts.hpp"

#include "frontend/libraries/blas/operands.hpp"

namespace warpsim::libraries {
namespace {

void rearrange(const DnnCall& call, const Tensor& source, const Tensor& target) {
  constexpr int kTile = 32, kThreads = 256;
  const auto [outer, inner, rows, columns] = target.sizes;
  const Index across = divide_up(columns, kTile), down = divide_up(rows, kTile);
  const Rearrangement copy{source, target, Divisor::of(across), Divisor::of(down), Divisor::of(inner)};
  Kernel("rearrange.cu", "dnn_rearrange_" + name_of(call.type))
      .define("ELEMENT", name_of(call.type))
      .define("TILE", kTile)
      .define("THREADS", kThreads)
      .launch({across * down * inner * outer, kThreads}, call.stream, {&copy});
}

Tensor permuted(Tensor tensor, int one, int other) {
  std::swap(tensor.sizes[one], tensor.sizes[other]);
  std::swap(tensor.strides[one], tensor.strides[other]);
  return tensor;
}

/// Each image as a matrix with a row for each channel.
Tensor planes(const Tensor& tensor) {
  const auto [count, channels, height, width] = tensor.sizes;
  return {
      tensor.data,
      {1, count, channels, height * width},
      {0, tensor.strides[kCount], tensor.strides[kChannels], tensor.strides[width > 1 ? kWidth : kHeight]}};
}

Index padded(const DnnCall& call, Index channels, bool may_pad) {
  const int vector = may_pad ? 16 / bytes_of(call.type) : 1;
  return divide_up(channels, vector) * vector;
}

Tensor new_packed(const DnnCall& call, Index count, Index channels, Index height, Index width) {
  const Index image = height * width * channels;
  return {allocate(call, count * image * bytes_of(call.type)),
          {count, channels, height, width},
          {image, 1, width * channels, channels}};
}

}  // namespace

void* allocate(const DnnCall& call, std::size_t bytes) {
  void* const memory = call.allocate(bytes);
  require(memory != nullptr, CUBLAS_STATUS_ALLOC_FAILED);
  return memory;
}

bool has_channels_last(const Tensor& tensor) {
  const Tensor matrices = planes(tensor);
  return matrices.sizes[2] == 1 || matrices.sizes[3] == 1 || matrices.strides[2] == 1;
}

Tensor packed_like(const DnnCall& call, const Tensor& tensor, bool may_pad) {
  const auto [count, channels, height, width] = tensor.sizes;
  const Index wanted = padded(call, channels, may_pad);
  return has_channels_last(tensor) && wanted == channels ? tensor
                                                         : new_packed(call, count, wanted, height, width);
}

Tensor packed(const DnnCall& call, const Tensor& tensor, bool may_pad) {
  const Tensor result = packed_like(call, tensor, may_pad);
  if (result.data != tensor.data) rearrange(call, planes(tensor), planes(result));
  return result;
}

void unpack(const DnnCall& call, const Tensor& source, const Tensor& target) {
  if (source.data != target.data)
    rearrange(call, permuted(planes(source), 2, 3), permuted(planes(target), 2, 3));
}

Tensor spread(const DnnCall& call, const Tensor& tensor, const int (&stride)[2], bool may_pad) {
  if (stride[0] == 1 && stride[1] == 1) return packed(call, tensor, may_pad);
  const auto [count, channels, height, width] = tensor.sizes;
  const Tensor result = new_packed(call, count, padded(call, channels, may_pad), (height - 1) * stride[0] + 1,
                                   (width - 1) * stride[1] + 1);
  check(cudaMemsetAsync(result.data, 0, count * result.strides[kCount] * bytes_of(call.type), call.stream));
  const Tensor pixels{
      result.data,
      {count, channels, height, width},
      {result.strides[kCount], 1, result.strides[kHeight] * stride[0], result.strides[kWidth] * stride[1]}};
  rearrange(call, permuted(tensor, kChannels, kHeight), permuted(pixels, kChannels, kHeight));
  return result;
}

Tensor reversed(const DnnCall& call, const Tensor& filters, int groups) {
  const auto [all, channels, height, width] = filters.sizes;
  const Index count = all / groups, taps = height * width, tap_stride = planes(filters).strides[3];
  const Index pitch = padded(call, count, groups == 1);
  const Tensor result = new_packed(call, groups * channels, pitch, height, width);
  void* const last_tap =
      static_cast<std::byte*>(filters.data) + (taps - 1) * tap_stride * bytes_of(call.type);
  rearrange(
      call,
      {last_tap,
       {groups, taps, count, channels},
       {count * filters.strides[kCount], -tap_stride, filters.strides[kCount], filters.strides[kChannels]}},
      {result.data, {groups, taps, pitch, channels}, {channels * taps * pitch, pitch, 1, taps * pitch}});
  return result;
}

}  // namespace warpsim::libraries
