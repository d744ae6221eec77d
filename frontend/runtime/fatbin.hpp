// Choosing, from the images that nvcc put in a program, the machine code for one GPU.
#pragma once

#include <filesystem>
#include <string_view>

namespace warpsim::runtime {

struct Cubin {
  std::filesystem::path path;
  unsigned virtual_architecture = 0;  // the XX of the compute_XX that it was compiled from
};

/// Chooses as the driver does: machine code that runs on sm_`architecture`, or else PTX, through ptxas.
/// `wrapper` is what the program registered. Works in `folder`. Throws InputError, naming `user`, if nothing
/// fits.
Cubin prepare_cubin(const void* wrapper, unsigned architecture, const std::filesystem::path& folder,
                    std::string_view user);

}  // namespace warpsim::runtime
