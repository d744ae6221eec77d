#include "frontend/runtime/children.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "frontend/runtime/context.hpp"
#include "frontend/runtime/kernels.hpp"
#include "sim/support/error.hpp"

namespace warpsim::runtime {
namespace {

constexpr std::uint32_t kMaxDescendants = 1 << 20;

Address row_address(const cudaPitchedPtr& array, const cudaPos& corner, std::size_t y, std::size_t z) {
  return to_address(array.ptr) + ((corner.z + z) * array.ysize + corner.y + y) * array.pitch + corner.x;
}

std::span<std::byte> row_at(Address address, std::size_t bytes) {
  std::byte* row = context().device.host_view(address, bytes);
  if (row == nullptr) {
    throw ProgramError(
        "a kernel's cudaMemcpyAsync or cudaMemsetAsync reaches {} bytes at {:#x}, which are not in global "
        "memory",
        bytes, address);
  }
  return {row, bytes};
}

void run_transfer(const DeviceTransfer& work, trace::Command command) {
  const auto move_rows = [work] {
    const cudaMemcpy3DParms& box = work.box;
    for (std::size_t z = 0; z < box.extent.depth; ++z) {
      for (std::size_t y = 0; y < box.extent.height; ++y) {
        const std::span row = row_at(row_address(box.dstPtr, box.dstPos, y, z), box.extent.width);
        context().clocked.will_write(row);
        if (work.fill) {
          std::memset(row.data(), *work.fill, row.size());
        } else {
          std::memmove(row.data(), row_at(row_address(box.srcPtr, box.srcPos, y, z), row.size()).data(),
                       row.size());
        }
      }
    }
  };
  move_rows();
  context().clocked.remember(move_rows);
  const cudaMemcpy3DParms& box = work.box;
  command.kind = work.fill ? trace::CommandKind::Fill : trace::CommandKind::CopyOnDevice;
  command.source = row_address(box.srcPtr, box.srcPos, 0, 0);
  command.destination = row_address(box.dstPtr, box.dstPos, 0, 0);
  command.bytes = box.extent.width * box.extent.height * box.extent.depth;
  context().timeline.add(std::move(command), {});
}

/// A grid whose children have not all run.
struct Parent {
  Parent(std::shared_ptr<DeviceCalls> made, std::uint32_t own_number)
      : calls(std::move(made)), number(own_number), left(calls->requests()), numbers(left.size()) {
    std::iota(left.rbegin(), left.rend(), 0);
    std::ranges::stable_partition(left, [&](std::uint32_t request) {
      return calls->streams().requests()[request].stream == trace::ChildStream::Tail;
    });
  }

  std::shared_ptr<DeviceCalls> calls;
  std::uint32_t number;                // in the tree
  std::vector<std::uint32_t> left;     // requests, the next one last
  std::vector<std::uint32_t> numbers;  // of those that have run, by request
};

}  // namespace

void run_children(std::shared_ptr<DeviceCalls> calls) {
  std::vector<Parent> parents{{std::move(calls), 0}};
  for (std::uint32_t number = 0; !parents.empty();) {
    Parent& parent = parents.back();
    if (parent.left.empty()) {
      parents.pop_back();
      continue;
    }
    if (++number > kMaxDescendants)
      throw ProgramError("a launch has led to over {} launches from the device, and is taken to be endless",
                         kMaxDescendants);
    const std::uint32_t next = parent.left.back();
    parent.left.pop_back();
    parent.numbers[next] = number;
    const DeviceRequest& request = parent.calls->streams().requests()[next];
    trace::Command command{.stream = trace::kNoStream,
                           .descent = {number, parent.number, next, request.stream}};
    for (const std::uint32_t earlier : request.after)
      command.descent.after.push_back(parent.numbers[earlier]);

    if (const auto* child = std::get_if<GridWork>(&request.work)) {
      // A tail launch takes its parent's place.
      const std::uint32_t waiting =
          parent.calls->waiting() + (request.stream == trace::ChildStream::Tail ? 0 : 1);
      parents.emplace_back(run_grid(*child, std::move(command), {}, waiting), number);
    } else {
      run_transfer(std::get<DeviceTransfer>(request.work), std::move(command));
    }
  }
}

}  // namespace warpsim::runtime
