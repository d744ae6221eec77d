// Checking and running kernel launches.
#pragma once

#include "frontend/runtime/device_calls.hpp"
#include "frontend/runtime/modules.hpp"
#include "frontend/runtime/timeline.hpp"
#include "frontend/runtime/work.hpp"

namespace warpsim::runtime {

inline constexpr dim3 kMaxBlock{1024, 1024, 64};
inline constexpr dim3 kMaxGrid{0x7fffffff, 0xffff, 0xffff};

std::string to_text(const trace::Dim3& size);
gpu::BlockNeeds needs(const Function& function, const trace::Launch& launch);

/// Checks a launch as CUDA does, and copies its arguments.
KernelWork make_kernel_work(const void* function, dim3 grid, dim3 block, void** arguments,
                            std::size_t dynamic_shared_bytes);
/// Points at each argument of a launch: as `arguments` does, or into the one buffer that the `extra` list
/// names.
std::vector<void*> argument_list(const void* function, void** arguments, void** extra);
void set_launch_attribute(KernelWork& work, cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value);

/// Emulates one grid and traces it as `command`, which says where it is queued. Gives what it has asked of
/// the device runtime, for which see `waiting` too.
std::shared_ptr<DeviceCalls> run_grid(const GridWork& work, trace::Command command, const Milestone& start,
                                      std::uint32_t waiting);
/// The same for a launch by the host, with its children. Returns its end.
Milestone run_kernel(const KernelWork& work, trace::Command command, const Milestone& start);

}  // namespace warpsim::runtime
