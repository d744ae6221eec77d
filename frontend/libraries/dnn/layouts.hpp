// The Tensor Cores want channels last, and in whole vectors.
#pragma once

#include "frontend/libraries/dnn/calls.hpp"

namespace warpsim::libraries {

enum Dimension : std::uint8_t { kCount, kChannels, kHeight, kWidth };

void* allocate(const DnnCall& call, std::size_t bytes);

bool has_channels_last(const Tensor& tensor);

/// The tensor itself if its channels lie last and fill vectors, or else a new one that does and holds nothing
/// yet. Channels are padded only if they are of one group.
Tensor packed_like(const DnnCall& call, const Tensor& tensor, bool may_pad);

/// As `packed_like`, with the tensor's values.
Tensor packed(const DnnCall& call, const Tensor& tensor, bool may_pad);

/// Copies what `packed_like` gave for `target` into it, if that is another tensor.
void unpack(const DnnCall& call, const Tensor& source, const Tensor& target);

/// Packed, with its pixels `stride` apart and zeros between them.
Tensor spread(const DnnCall& call, const Tensor& tensor, const int (&stride)[2], bool may_pad);

/// Packed filters that take a convolution's outputs back to its images: turned round, and with filters and
/// channels swapped in each group.
Tensor reversed(const DnnCall& call, const Tensor& filters, int groups);

}  // namespace warpsim::libraries
