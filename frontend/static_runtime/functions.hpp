#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace warpsim::static_runtime {

struct Function {
  std::uintptr_t address = 0;
  std::size_t bytes = 0;
};

using Functions = std::map<std::string, Function, std::less<>>;

/// The functions that an ELF file defines under the names of CUDA's runtime, local ones too, as they lie once
/// it is loaded at `bias`. A file that cannot be read has none.
Functions runtime_functions(const char* path, std::uintptr_t bias);

}  // namespace warpsim::static_runtime
