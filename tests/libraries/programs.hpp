// The programs of tests/libraries/programs/.
#pragma once

#include "tests/tools/command.hpp"

namespace warpsim::test {

/// Flags that hide NVIDIA's headers of cuBLAS and cuRAND behind ours.
inline Words own_headers() {
  // A copy, since compilers ignore a folder that is also named as one of the system's.
  static const TemporaryDirectory folder;
  std::filesystem::copy(
      WARPSIM_SOURCE_DIR "/frontend/libraries/include", folder.path(),
      std::filesystem::copy_options::recursive | std::filesystem::copy_options::skip_existing);
  return {"-I" + folder.path().string()};
}

inline std::string library_source(const std::string& name) {
  return WARPSIM_SOURCE_DIR "/tests/libraries/programs/" + name;
}

inline std::string library_program(const std::string& name, Words flags = {}) {
  flags.emplace_back("-std=c++20");
  return program("../../libraries/programs/" + name, flags);
}

}  // namespace warpsim::test
