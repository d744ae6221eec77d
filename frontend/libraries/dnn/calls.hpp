// The substitutes for cuDNN's kernels. frontend/python/warpsim_dnn.py calls them, and repeats these types.
#pragma once

#include "frontend/libraries/blas/status.hpp"

namespace warpsim::libraries {

/// What every call has.
struct DnnCall {
  cudaStream_t stream;
  /// Memory that lasts until the stream has done the call's work. Null if there is none left.
  void* (*allocate)(std::size_t bytes);
  cudaDataType type;
  int allows_tf32;
};

/// Tensors have PyTorch's order of dimensions, and are dense with their channels first or last.
struct Convolution {
  Tensor images, filters, outputs;
  int stride[2], padding[2], dilation[2], groups;
};

}  // namespace warpsim::libraries

#pragma GCC visibility push(default)
extern "C" {
/// Each writes the tensor of its name from the other two: the last two as gradients.
using DnnConvolve = cublasStatus_t(const warpsim::libraries::DnnCall*,
                                   const warpsim::libraries::Convolution*);
DnnConvolve warpsim_dnn_outputs, warpsim_dnn_images, warpsim_dnn_filters;
cublasStatus_t warpsim_dnn_normalise(const warpsim::libraries::DnnCall*,
                                     const warpsim::libraries::Normalisation*);
}
#pragma GCC visibility pop
