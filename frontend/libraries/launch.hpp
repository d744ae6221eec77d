// How the stand-ins for NVIDIA's libraries reach the device: through the runtime, as a program does.
#pragma once

#include <cuda_runtime_api.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "frontend/libraries/kernels/parameters.hpp"
#include "sim/isa/architectures.hpp"

namespace warpsim::libraries {

/// The runtime has returned an error, which the library turns into one of its own.
struct RuntimeFailure {
  cudaError_t code;
};

inline void check(cudaError_t code) {
  if (code != cudaSuccess) throw RuntimeFailure{code};
}

/// Ends the run. `what` completes "the program uses".
[[noreturn]] void refuse(std::string_view what);

struct Gpu {
  const isa::Architecture& architecture;
  int sm_count, l2_bytes;
  int shared_bytes;  // the most that a block may have
};

const Gpu& gpu();

constexpr Index divide_up(Index total, Index part) { return (total + part - 1) / part; }

/// A source of kernels/, with the macros that make one kernel of it.
class Kernel {
 public:
  Kernel(std::string file, std::string name) : file_(std::move(file)), name_(std::move(name)) {}

  Kernel& define(std::string_view macro, std::string_view text);
  Kernel& define(std::string_view macro, Index number) { return define(macro, std::to_string(number)); }

  struct Shape {
    Index blocks;
    int threads, shared_bytes = 0;
  };
  void launch(const Shape& shape, cudaStream_t stream, std::initializer_list<const void*> arguments) const;

 private:
  std::string file_, name_, definitions_;
};

/// Device memory that lives as long as its handle.
class DeviceMemory {
 public:
  /// May be called while a stream is captured.
  explicit DeviceMemory(std::size_t bytes);
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory();

  void* data() const { return data_; }

 private:
  void* data_ = nullptr;
};

}  // namespace warpsim::libraries
