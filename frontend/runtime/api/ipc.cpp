// Sharing memory and events between processes. Each has an emulator of its own, so shared memory is a file
// that all of them map.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <map>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/event.hpp"

using namespace warpsim::runtime;

namespace {

/// What a handle holds. The inode tells the file from a later one with the same descriptor.
struct Export {
  pid_t process = 0;
  int file = -1;
  ino_t inode = 0;
  std::uint64_t size = 0;
};

struct Opened {
  ino_t inode = 0;
  unsigned references = 0;
};

/// The flags of an allocation that cudaIpcOpenMemHandle made.
constexpr unsigned kOpened = 1;

/// An entry counts only while its allocation is there, which a reset of the device ends.
std::map<Address, Opened>& opened() {
  static auto& all = *new std::map<Address, Opened>;  // outlives the program's own destructors
  return all;
}

bool is_open(Address address) {
  const Allocation* allocation = context().memory.find(address);
  return allocation != nullptr && allocation->start == address && allocation->kind == MemoryKind::Device &&
         allocation->flags == kOpened;
}

template <class Handle>
void write_handle(Handle* handle, const Export& exported) {
  deref(handle) = {};
  std::memcpy(handle->reserved, &exported, sizeof exported);
}

template <class Handle>
Export read_handle(const Handle& handle) {
  Export exported;
  std::memcpy(&exported, handle.reserved, sizeof exported);
  require(exported.process != 0);
  require(exported.process != getpid(), cudaErrorDeviceUninitialized);
  return exported;
}

ino_t inode_of(int file) {
  struct stat status{};
  return fstat(file, &status) == 0 ? status.st_ino : 0;
}

Export export_memory(const void* pointer, bool is_from_pool) {
  Context& gpu = context();
  const Allocation& allocation = deref(gpu.memory.find(to_address(pointer)));
  require(allocation.kind == MemoryKind::Device && (allocation.pool != nullptr) == is_from_pool);
  // The bytes move, so no unfinished launch may have a view of them.
  gpu.held.wait_for({});
  gpu.clocked.settle();
  const int file = gpu.device.share(allocation.start);
  return {getpid(), file, inode_of(file), allocation.size};
}

void* import_memory(const Export& exported, unsigned flags, cudaMemPool_t pool) {
  void* pointer = context().memory.allocate(exported.size, MemoryKind::Device, flags, pool);
  require(pointer != nullptr);
  const int file = open(fmt::format("/proc/{}/fd/{}", exported.process, exported.file).c_str(),
                        O_RDWR | O_CLOEXEC | O_NOCTTY);
  if (file < 0 || inode_of(file) != exported.inode) {
    close(file);
    context().memory.release(to_address(pointer));
    throw CudaError{cudaErrorInvalidResourceHandle};
  }
  context().device.share(to_address(pointer), file);
  return pointer;
}

}  // namespace

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  return api([&] { write_handle(handle, export_memory(pointer, false)); });
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned flags) {
  return api([&] {
    require(pointer != nullptr && flags <= cudaIpcMemLazyEnablePeerAccess);
    const Export exported = read_handle(handle);
    for (auto& [address, memory] : opened()) {
      if (memory.inode != exported.inode || !is_open(address)) continue;
      ++memory.references;
      *pointer = to_pointer(address);
      return;
    }
    *pointer = import_memory(exported, kOpened, nullptr);
    opened()[to_address(*pointer)] = {exported.inode, 1};
  });
}

cudaError_t cudaIpcCloseMemHandle(void* pointer) {
  return api([&] {
    require(is_open(to_address(pointer)));
    if (--opened().at(to_address(pointer)).references != 0) return;
    context().host_waits_for_all();
    context().memory.release(to_address(pointer));
  });
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* data, void* pointer) {
  return api([&] { write_handle(data, export_memory(pointer, true)); });
}

cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t pool, cudaMemPoolPtrExportData* data) {
  return api([&] {
    require(pointer != nullptr);
    check(cudaMemPoolTrimTo(pool, 0));  // fails for what is no pool
    *pointer = import_memory(read_handle(deref(data)), 0, pool);
  });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event) {
  return api([&] {
    require(Event::from(event).is_interprocess(), cudaErrorInvalidResourceHandle);
    write_handle(handle, {.process = getpid()});
  });
}

// The work before such an event has had its effect when the call that records it returns, so no process ever
// has to wait for another's record.
cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return api([&] {
    read_handle(handle);
    create<Event>(event, cudaEventInterprocess | cudaEventDisableTiming);
  });
}
