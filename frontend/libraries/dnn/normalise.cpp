#include <algorithm>

#include "frontend/libraries/blas/operands.hpp"
#include "frontend/libraries/dnn/layouts.hpp"

using namespace warpsim::libraries;

cublasStatus_t warpsim_dnn_normalise(const DnnCall* call, const Normalisation* all) {
  constexpr Index kMostThreads = 512, kBlocksInSm = 2;  // cuDNN has no more
  return blas_call([&] {
    const auto [count, channels, height, width] = all->input.sizes;
    const bool is_last = has_channels_last(all->input) && channels > 1;
    const Index threads = is_last ? kMostThreads : std::min(kMostThreads, divide_up(height * width, 32) * 32);
    const Index resident = std::max(channels, kBlocksInSm * gpu().sm_count * threads);
    const Index blocks = is_last ? divide_up(std::min(resident, count * channels * height * width), threads)
                                 : count * channels;
    const Divisor divisor = Divisor::of(channels);
    Kernel("normalise.cu", "dnn_normalise_" + name_of(call->type) + (is_last ? "_nhwc" : "_nchw"))
        .define("ELEMENT", name_of(call->type))
        .define("CHANNELS_LAST", is_last ? 1 : 0)
        .launch({blocks, static_cast<int>(threads)}, call->stream, {all, &divisor});
  });
}
