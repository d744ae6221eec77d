#include "frontend/runtime/kernels.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <utility>

#include "frontend/runtime/children.hpp"
#include "frontend/runtime/clusters.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/hidden_cudnn.hpp"
#include "frontend/runtime/host_time.hpp"
#include "frontend/runtime/l2_settings.hpp"
#include "frontend/runtime/rejections.hpp"
#include "frontend/runtime/report.hpp"
#include "frontend/runtime/stream.hpp"
#include "sim/support/error.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/lone_launch.hpp"

namespace warpsim::runtime {
namespace {

[[noreturn]] void reject(const Function& function, cudaError_t code, const std::string& reason) {
  report_rejected_launch(fmt::format("{} cannot be launched: {}", function.info.name, reason));
  throw CudaError{code};
}

bool is_within(const trace::Dim3& size, dim3 limit) {
  return size.x <= limit.x && size.y <= limit.y && size.z <= limit.z;
}

unsigned resident_blocks(const Function& function, const trace::Launch& launch) {
  return resident_clusters(function, launch) * launch.cluster.count();
}

void check_shape(const Function& function, const trace::Launch& launch) {
  // Programs launch an empty grid when they have nothing to do, and nothing is lost by it.
  require(launch.grid.x != 0 && launch.grid.y != 0 && launch.grid.z != 0, cudaErrorInvalidValue);
  if (!is_within(launch.grid, kMaxGrid)) {
    reject(function, cudaErrorInvalidValue,
           fmt::format("its grid of {} is over the limit of {} x {} x {}", to_text(launch.grid), kMaxGrid.x,
                       kMaxGrid.y, kMaxGrid.z));
  }
  const std::uint64_t threads = launch.block.count();
  if (!is_within(launch.block, kMaxBlock) || threads == 0 || threads > config::kMaxThreadsPerBlock) {
    reject(function, cudaErrorInvalidValue,
           fmt::format("its block is {} threads, but must hold 1 to {}, and at most {} along z",
                       to_text(launch.block), config::kMaxThreadsPerBlock, kMaxBlock.z));
  }
  if (function.info.max_threads != 0 && threads > function.info.max_threads) {
    reject(function, cudaErrorInvalidValue,
           fmt::format("its block of {} threads is over its launch bound of {}", threads,
                       function.info.max_threads));
  }
}

void check_shared_memory(const Function& function, std::size_t dynamic_bytes) {
  if (dynamic_bytes <= function.max_dynamic_shared_bytes) return;
  const std::uint64_t most = context().gpu.sm.shared.max_per_block();
  if (dynamic_bytes > most || function.info.static_shared_bytes + dynamic_bytes > most) {
    reject(function, cudaErrorInvalidValue,
           fmt::format("a block does not fit an SM: it needs {} bytes of shared memory, and may have {}",
                       function.info.static_shared_bytes + dynamic_bytes, most));
  }
  reject(function, cudaErrorInvalidValue,
         fmt::format("{} bytes of dynamic shared memory is over its limit of {}, which "
                     "cudaFuncAttributeMaxDynamicSharedMemorySize raises",
                     dynamic_bytes, function.max_dynamic_shared_bytes));
}

void check_fit(const Function& function, const trace::Launch& launch) {
  try {
    gpu::require_fit(context().gpu.sm, needs(function, launch), function.info.name);
  } catch (const InputError& error) {
    report_rejected_launch(error.what());
    throw CudaError{cudaErrorLaunchOutOfResources};
  }
}

void check_clusters(const Function& function, const trace::Launch& launch) {
  if (const auto problem = cluster_problem(function, launch))
    reject(function, cudaErrorInvalidClusterSize, *problem);
  if (resident_clusters(function, launch) != 0) return;
  reject(function, cudaErrorInvalidClusterSize,
         fmt::format("no GPC holds a cluster of {} such blocks", launch.cluster.count()));
}

void set_cluster(KernelWork& work, const trace::Dim3& size) {
  trace::Launch launch = work.launch;
  launch.cluster = size;
  check_clusters(context().modules.function(work.function), launch);
  work.launch = launch;
}

std::vector<std::byte> pack(const std::vector<emulator::Parameter>& layout, void** arguments) {
  std::vector<std::byte> block;
  for (std::size_t index = 0; index < layout.size(); ++index) {
    require(arguments != nullptr && arguments[index] != nullptr);
    const auto [offset, size] = layout[index];
    block.resize(std::max<std::size_t>(block.size(), offset + size));
    std::memcpy(block.data() + offset, arguments[index], size);
  }
  return block;
}

void make_cooperative(KernelWork& work) {
  const Function& function = context().modules.function(work.function);
  const unsigned resident = resident_blocks(function, work.launch);
  if (work.launch.grid.count() > resident) {
    reject(function, cudaErrorCooperativeLaunchTooLarge,
           fmt::format("its cooperative grid has {} blocks, but the GPU holds {} at once",
                       work.launch.grid.count(), resident));
  }
  work.launch.cooperative = true;
}

}  // namespace

std::string to_text(const trace::Dim3& size) { return fmt::format("{} x {} x {}", size.x, size.y, size.z); }

gpu::BlockNeeds needs(const Function& function, const trace::Launch& launch) {
  gpu::BlockNeeds block =
      context().modules.needs(function, launch.block.count(), launch.dynamic_shared_bytes);
  block.carveout_percent = launch.carveout_percent;
  block.in_cluster = launch.cluster.count() > 1;
  return block;
}

KernelWork make_kernel_work(const void* function, dim3 grid, dim3 block, void** arguments,
                            std::size_t dynamic_shared_bytes) {
  const Function& kernel = context().modules.function(function);
  const trace::Launch launch{.grid = {grid.x, grid.y, grid.z},
                             .block = {block.x, block.y, block.z},
                             .dynamic_shared_bytes = static_cast<std::uint32_t>(dynamic_shared_bytes),
                             .carveout_percent = context().modules.needs(kernel, 0, 0).carveout_percent,
                             .cluster = kernel.cluster.value_or(trace::Dim3{})};
  check_shape(kernel, launch);
  check_shared_memory(kernel, dynamic_shared_bytes);
  check_fit(kernel, launch);
  check_clusters(kernel, launch);
  return {.function = function, .launch = launch, .parameters = pack(kernel.info.parameters, arguments)};
}

std::vector<void*> argument_list(const void* function, void** arguments, void** extra) {
  constexpr Address kEnd = 0, kBuffer = 1, kBufferSize = 2;  // CU_LAUNCH_PARAM_*
  const std::vector<emulator::Parameter>& layout = context().modules.function(function).info.parameters;
  require(arguments == nullptr || extra == nullptr);
  if (arguments != nullptr)
    return std::vector<void*>(arguments,
                              arguments + layout.size());  // NOLINT(modernize-return-braced-init-list)
  std::byte* buffer = nullptr;
  std::size_t size = 0;
  for (; extra != nullptr && to_address(*extra) != kEnd; extra += 2) {
    require(to_address(*extra) == kBuffer || to_address(*extra) == kBufferSize);
    if (to_address(*extra) == kBuffer) buffer = static_cast<std::byte*>(extra[1]);
    if (to_address(*extra) == kBufferSize) size = deref(static_cast<std::size_t*>(extra[1]));
  }
  std::vector<void*> in_buffer;
  for (const emulator::Parameter& parameter : layout) {
    require(buffer != nullptr && parameter.offset + parameter.size <= size);
    in_buffer.push_back(buffer + parameter.offset);
  }
  return in_buffer;
}

void set_launch_attribute(KernelWork& work, cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value) {
  work.attributes[id] = value;
  switch (id) {
    case cudaLaunchAttributeCooperative:
      work.launch.cooperative = false;
      if (value.cooperative != 0) make_cooperative(work);
      return;
    case cudaLaunchAttributePriority: work.priority = clamp_priority(value.priority); return;
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
      require(value.sharedMemCarveout <= 100);
      work.launch.carveout_percent = static_cast<int>(value.sharedMemCarveout);
      return;
    case cudaLaunchAttributeClusterDimension:
      if ((value.clusterDim.x | value.clusterDim.y | value.clusterDim.z) == 0) return;  // not set
      set_cluster(work, {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z});
      if (work.launch.cooperative) make_cooperative(work);
      return;
    case cudaLaunchAttributeAccessPolicyWindow:
      work.launch.window = checked_window(value.accessPolicyWindow);
      return;
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
      throw InputError("cudaLaunchAttributeDeviceUpdatableKernelNode is not supported");
    case cudaLaunchAttributeProgrammaticStreamSerialization:
      work.may_overlap_previous = value.programmaticStreamSerializationAllowed != 0;
      return;
    // The launch call records these two.
    case cudaLaunchAttributeProgrammaticEvent:
    case cudaLaunchAttributeLaunchCompletionEvent:
    // These steer a choice, and the driver is free to do nothing about them.
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    case cudaLaunchAttributePreferredClusterDimension:
    case cudaLaunchAttributeMemSyncDomain:
    case cudaLaunchAttributeMemSyncDomainMap:
    case cudaLaunchAttributeNvlinkUtilCentricScheduling: return;
    default: throw CudaError{cudaErrorInvalidValue};
  }
}

std::shared_ptr<DeviceCalls> run_grid(const GridWork& work, trace::Command command, const Milestone& start,
                                      std::uint32_t waiting) {
  Context& gpu = context();
  Function& function = gpu.modules.function(work.function);
  command.loads_kernel = !function.traced_as;
  trace::TraceWriter& writer = gpu.timeline.writer();
  if (!function.traced_as) {
    trace::Kernel kernel = gpu.device.kernel(function.id);
    kernel.is_substitute = function.library->is_substitute;
    if (replaces_cudnn(kernel.name, gpu.gpu.architecture)) {
      kernel.is_substitute = true;
      kernel.notes.emplace_back(
          "It is PyTorch's own in place of cuDNN's, which can be several times as fast.");
    }
    function.traced_as = writer.add_kernel(std::move(kernel));
  }
  command.launch = work.launch;
  command.launch.kernel = *function.traced_as;
  command.launch.l2 = l2_settings();
  for (const auto& [address, bytes] : gpu.memory.host_ranges())
    command.launch.host_memory.push_back({address, bytes});
  gpu.timeline.add(command, start);

  const auto calls = std::make_shared<DeviceCalls>(*function.library, waiting);
  const auto wait = [&](emulator::Stall stall) {
    if (!command.is_child() && gpu.wait_for_others(stall)) return true;
    if (stall == emulator::Stall::Timed || (!command.is_child() && calls->requests() == 0)) return false;
    throw InputError(
        "kernel {} waits for memory that another grid may write, which is not supported with dynamic "
        "parallelism: children run one after another, once their parent has ended",
        printable(function.info.name));
  };
  const std::clock_t began = std::clock();
  gpu.clocked.launch(
      {function.id, command.launch, work.parameters, resident_blocks(function, work.launch), calls}, wait);
  gpu.kernel_seconds += static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  gpu.memory.managed.after_launch();
  if (const std::uint64_t bytes = gpu.memory.managed.take_device_faults().bytes()) {
    writer.set_bytes(bytes);
    note_managed_memory();
  }
  return calls;
}

Milestone run_kernel(const KernelWork& work, trace::Command command, const Milestone& start) {
  Context& gpu = context();
  command.loads_module = ++gpu.launches == 1;
  if (gpu.launches == 1) {
    process_folder().leave(Note::Launched, printable(program_invocation_short_name));
    note_first_launch();
  }
  if (!command.is_unprofiled) note_once(Note::Profiled);
  const auto parameters = std::make_shared<std::vector<std::byte>>(work.parameters);
  gpu.memory.managed.before_launch();
  gpu.memory.update_mirrors(*parameters);
  run_children(run_grid({work.function, work.launch, parameters}, std::move(command), start, 0));
  Milestone end = gpu.timeline.end_of_latest();
  gpu.clocked.settle_if_due();
  gpu.memory.write_mirrors_back();
  if (gpu.announcer) gpu.announcer->announce(gpu.timeline.writer());
  return end;
}

}  // namespace warpsim::runtime
