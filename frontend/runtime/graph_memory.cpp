#include "frontend/runtime/graph_memory.hpp"

#include <algorithm>

#include "frontend/runtime/context.hpp"

namespace warpsim::runtime {

GraphMemory::GraphMemory(std::size_t size)
    : pointer_(context().memory.allocate(size, MemoryKind::Device)), size_(size) {
  require(size != 0);
  context().memory.find(to_address(pointer_))->graph_memory = this;
  use().bytes += size;
  use().peak = std::max(use().peak, use().bytes);
}

GraphMemory::Use& GraphMemory::use() {
  static Use all;
  return all;
}

// NOLINTNEXTLINE(bugprone-exception-escape): only making the context throws, and the constructor did that
GraphMemory::~GraphMemory() {
  use().bytes -= size_;
  // A reset of the device may have freed it already.
  const Allocation* allocation = context().memory.find(to_address(pointer_));
  if (allocation != nullptr && allocation->graph_memory == this) context().memory.release(allocation->start);
}

void free_device_memory(Address start) {
  const Allocation& allocation = deref(context().memory.find(start));
  require(allocation.start == start);
  require(allocation.kind == MemoryKind::Device || allocation.kind == MemoryKind::Managed ||
          allocation.pool != nullptr);
  if (allocation.graph_memory != nullptr) {
    allocation.graph_memory->shared_from_this()->take_from_program();
  } else {
    context().memory.release(start);
  }
}

}  // namespace warpsim::runtime
