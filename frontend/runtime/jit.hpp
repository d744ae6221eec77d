// Getting machine code for the simulated GPU, as the driver does: by choosing, assembling and linking.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/runtime/code_image.hpp"

namespace warpsim::runtime {

struct MachineCode {
  std::filesystem::path cubin;
  unsigned virtual_architecture = 0;  // the XX of the compute_XX that it was compiled from
};

/// The options that a program passes with code. The driver writes some results back into them.
class JitOptions {
 public:
  JitOptions() = default;
  JitOptions(const cudaJitOption* options, void** values, unsigned count);

  const std::vector<std::string>& ptxas_flags() const { return ptxas_flags_; }
  /// Runs `load`. A LoadError goes into the error log and to the user, and the program gets its code.
  void report(const std::function<void()>& load) const;

 private:
  struct Log {
    char* text = nullptr;
    void** size = nullptr;  // holds the number itself: the room at first, and then the length
    std::size_t room = 0;

    void write(std::string_view message) const;
  };

  std::vector<std::string> ptxas_flags_;
  Log info_, errors_;
};

/// Takes machine code that runs on the GPU, or else assembles PTX. If nothing fits, the LoadError names
/// `user`.
MachineCode compile(std::string_view image, std::string_view user, const JitOptions& options);
/// The same for a fatbin that nvcc registered. If it was linked for another GPU, it is linked again.
MachineCode compile_registered(const void* wrapper, std::string_view user);

class Linker {
 public:
  Linker();

  void add(std::string_view image, std::string_view user, const JitOptions& options = {});
  /// A host object or archive, with the file extension `.o` or `.a`.
  void add_host_file(std::string_view bytes, std::string_view extension);
  MachineCode link();

 private:
  std::filesystem::path folder_;
  std::vector<std::string> inputs_;
  unsigned virtual_architecture_;
};

}  // namespace warpsim::runtime
