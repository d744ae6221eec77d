// What kernels print. As on a GPU, it appears when the host next waits, after what the host printed
// meanwhile.
#pragma once

#include <string_view>

namespace warpsim::runtime {

void hold_kernel_output(std::string_view text);
void flush_kernel_output();

}  // namespace warpsim::runtime
