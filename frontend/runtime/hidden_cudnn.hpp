// Which of PyTorch's kernels run only because warpsim has switched cuDNN off.
#pragma once

#include <string_view>

namespace warpsim::runtime {

/// Whether PyTorch runs this kernel of its own where it would usually take cuDNN's on such a GPU.
bool replaces_cudnn(std::string_view kernel, unsigned architecture);

}  // namespace warpsim::runtime
