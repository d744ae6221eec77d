// Launching kernels and host functions.
#include <span>
#include <vector>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/kernels.hpp"
#include "frontend/runtime/stream.hpp"

using namespace warpsim::runtime;

namespace {

/// What stands between <<< and >>>. A stack, since a launch's arguments may launch kernels themselves.
std::vector<cudaLaunchConfig_t>& pending_launches() {
  thread_local auto& launches = *new std::vector<cudaLaunchConfig_t>;  // outlives the program's destructors
  return launches;
}

/// Two attributes name an event that fires during the kernel.
void record_early_event(Stream& stream, const cudaLaunchAttribute& attribute) {
  using warpsim::trace::Stage;
  if (attribute.id == cudaLaunchAttributeProgrammaticEvent &&
      attribute.val.programmaticEvent.event != nullptr) {
    // In a graph it is a programmatic edge. Between streams, an H100 fires it only at the kernel's end.
    stream.record(Event::from(attribute.val.programmaticEvent.event),
                  stream.is_capturing() ? Stage::Triggered : Stage::Ended);
  }
  if (attribute.id == cudaLaunchAttributeLaunchCompletionEvent &&
      attribute.val.launchCompletionEvent.event != nullptr)
    stream.record(Event::from(attribute.val.launchCompletionEvent.event), Stage::Started);
}

}  // namespace

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
  return api([&] {
    Stream& stream = Stream::named(deref(config).stream);
    KernelWork work =
        make_kernel_work(function, config->gridDim, config->blockDim, arguments, config->dynamicSmemBytes);
    require(config->attrs != nullptr || config->numAttrs == 0);
    const std::span attributes(config->attrs, config->numAttrs);
    for (const cudaLaunchAttribute& attribute : attributes)
      set_launch_attribute(work, attribute.id, attribute.val);
    stream.submit(std::move(work));
    for (const cudaLaunchAttribute& attribute : attributes) record_early_event(stream, attribute);
  });
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream};
  return cudaLaunchKernelExC(&config, function, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  cudaLaunchAttribute cooperative{.id = cudaLaunchAttributeCooperative, .val = {.cooperative = 1}};
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream, &cooperative, 1};
  return cudaLaunchKernelExC(&config, function, arguments);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api([&] {
    require(function != nullptr);
    Stream::named(stream).submit(HostWork{function, data});
  });
}

// What nvcc makes of <<<...>>>.
// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#pragma GCC visibility push(default)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  pending_launches().push_back({grid, block, shared_bytes, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
  return api([&] {
    require(!pending_launches().empty(), cudaErrorMissingConfiguration);
    const cudaLaunchConfig_t config = pending_launches().back();
    pending_launches().pop_back();
    *grid = config.gridDim;
    *block = config.blockDim;
    *shared_bytes = config.dynamicSmemBytes;
    *static_cast<cudaStream_t*>(stream) = config.stream;
  });
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return cudaGetKernel(kernel, function);
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)
