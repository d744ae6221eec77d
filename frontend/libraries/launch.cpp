#include "frontend/libraries/launch.hpp"

#include "frontend/runtime/substitutes.hpp"

namespace warpsim::libraries {
namespace {

int attribute(cudaDeviceAttr name) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, name, 0));
  return value;
}

}  // namespace

void refuse(std::string_view what) { warpsim_refuse_library_use(std::string(what).c_str()); }

const Gpu& gpu() {
  static const Gpu only{
      *isa::find_architecture(isa::architecture_number(attribute(cudaDevAttrComputeCapabilityMajor),
                                                       attribute(cudaDevAttrComputeCapabilityMinor))),
      attribute(cudaDevAttrMultiProcessorCount), attribute(cudaDevAttrL2CacheSize),
      attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
  return only;
}

Kernel& Kernel::define(std::string_view macro, std::string_view text) {
  definitions_.append("#define ").append(macro).append(" ").append(text).append("\n");
  return *this;
}

void Kernel::launch(const Shape& shape, cudaStream_t stream,
                    std::initializer_list<const void*> arguments) const {
  constexpr int kDefaultSharedLimit = 48 << 10;

  const void* const function = warpsim_substitute_kernel(file_.c_str(), name_.c_str(), definitions_.c_str());
  if (shape.shared_bytes > kDefaultSharedLimit)
    check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, shape.shared_bytes));
  check(cudaLaunchKernel(function, shape.blocks, shape.threads, const_cast<void**>(arguments.begin()),
                         shape.shared_bytes, stream));
}

DeviceMemory::DeviceMemory(std::size_t bytes) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  check(cudaThreadExchangeStreamCaptureMode(&mode));
  const cudaError_t result = cudaMalloc(&data_, bytes);
  check(cudaThreadExchangeStreamCaptureMode(&mode));
  check(result);
}

DeviceMemory::~DeviceMemory() { cudaFree(data_); }

}  // namespace warpsim::libraries
