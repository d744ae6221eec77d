// Memory that the program maps at addresses of its choice. Each piece is part of a file in the host's memory,
// so that it can appear at several addresses, and keeps its bytes while it appears at none.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "frontend/driver/call.hpp"
#include "frontend/runtime/context.hpp"
#include "sim/emulator/memory.hpp"
#include "sim/support/bits.hpp"

using namespace warpsim;
using namespace warpsim::driver;

namespace {

constexpr std::uint64_t kGranularity = emulator::kDevicePage;
// Above all that the emulator hands out, and below where Linux puts a program.
constexpr Address kMappedBase = 0x4000'0000'0000, kMappedBytes = 0x1000'0000'0000;

void require_host_memory(bool has_it) {
  if (!has_it)
    throw InputError("this machine refused memory that the GPU has room for: {}", std::strerror(errno));
}

class PhysicalMemory {
 public:
  PhysicalMemory(std::uint64_t bytes, const CUmemAllocationProp& chosen)
      : size(bytes),
        properties(chosen),
        accounts_(runtime::context().memory),
        offset_(lseek(file(), 0, SEEK_END)) {
    accounts_.take(size);
    require_host_memory(ftruncate(file(), offset_ + static_cast<off_t>(size)) == 0);
  }
  PhysicalMemory(const PhysicalMemory&) = delete;
  PhysicalMemory& operator=(const PhysicalMemory&) = delete;
  ~PhysicalMemory() {
    fallocate(file(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset_, static_cast<off_t>(size));
    accounts_.give_back(size);
  }

  void show_at(std::byte* host) const {
    require_host_memory(mmap(host, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | MAP_NORESERVE,
                             file(), offset_) != MAP_FAILED);
  }

  const std::uint64_t size;
  const CUmemAllocationProp properties;

 private:
  static int file() {
    static const int descriptor = memfd_create("device memory", MFD_CLOEXEC);
    return descriptor;
  }

  runtime::Memory& accounts_;
  off_t offset_;
};

struct Mapping {
  std::shared_ptr<PhysicalMemory> memory;
  CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_NONE;
};

struct Reservation {
  std::uint64_t size = 0;
  emulator::MemoryRange taken;  // with room for its alignment
  std::map<Address, Mapping> mappings;
  std::vector<Address> shown;  // the allocations through which the emulator sees those
};

struct AddressSpace {
  emulator::AddressRanges ranges{kMappedBase, kMappedBytes, kGranularity};
  std::map<Address, Reservation> reservations;
  /// An entry for each time that the program has been given a handle.
  std::multimap<CUmemGenericAllocationHandle, std::shared_ptr<PhysicalMemory>> handles;
};

AddressSpace& space() {
  static AddressSpace& instance = *new AddressSpace;  // outlives the program's own destructors
  return instance;
}

CUmemGenericAllocationHandle hand_out(const std::shared_ptr<PhysicalMemory>& memory) {
  return space().handles.emplace(to_address(memory.get()), memory)->first;
}

auto find_handle(CUmemGenericAllocationHandle handle) {
  const auto found = space().handles.find(handle);
  require(found != space().handles.end());
  return found;
}

Reservation& reservation_holding(Address start, std::uint64_t size) {
  auto found = space().reservations.upper_bound(start);
  require(found != space().reservations.begin() && size != 0);
  --found;
  require(size <= found->second.size && start - found->first <= found->second.size - size);
  return found->second;
}

/// The last one that overlaps the range, or null.
Mapping* find_mapping(Address start, std::uint64_t size) {
  auto& mappings = reservation_holding(start, size).mappings;
  const auto after = mappings.lower_bound(start + size);
  if (after == mappings.begin()) return nullptr;
  auto& [address, mapping] = *std::prev(after);
  return address + mapping.memory->size > start ? &mapping : nullptr;
}

/// The first and the end of the mappings that make up exactly this range.
auto whole_mappings(Reservation& reservation, Address start, std::uint64_t size) {
  const auto first = reservation.mappings.lower_bound(start),
             end = reservation.mappings.lower_bound(start + size);
  Address next = start;
  for (auto each = first; each != end && each->first == next; ++each) next += each->second.memory->size;
  require(next == start + size);
  return std::pair(first, end);
}

/// Neighbours that kernels may reach become one allocation, so that an access or a copy can span them.
void show_to_emulator(Reservation& reservation) {
  runtime::Context& gpu = runtime::context();
  gpu.clocked.settle();
  for (const Address address : std::exchange(reservation.shown, {})) gpu.device.release(address);
  const auto end = reservation.mappings.end();
  for (auto first = reservation.mappings.begin(); first != end;) {
    emulator::MemoryRange run{first->first, 0};
    auto next = first;
    for (; next != end && next->first == run.address + run.size &&
           next->second.access != CU_MEM_ACCESS_FLAGS_PROT_NONE;
         ++next)
      run.size += next->second.memory->size;
    if (run.size == 0) {
      ++first;
      continue;
    }
    std::byte* host = gpu.device.place(run);
    reservation.shown.push_back(run.address);
    for (; first != next; ++first) first->second.memory->show_at(host + (first->first - run.address));
  }
}

void require_on_device(const CUmemLocation& location) {
  if (location.type > CU_MEM_LOCATION_TYPE_DEVICE)
    throw InputError("the virtual-memory calls are not supported for the host's memory");
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  require_device(location.id);
}

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags /*kind*/) {
  return driver_call(Needs::Init, [&] {
    require(properties != nullptr);
    deref(granularity) = kGranularity;
  });
}

// The driver is free to pass over the address that the program would like.
CUresult cuMemAddressReserve(CUdeviceptr* start, size_t size, size_t alignment, CUdeviceptr /*wish*/,
                             unsigned long long flags) {
  return driver_call(Needs::Init, [&] {
    require(start != nullptr && size != 0 && size % kGranularity == 0 && std::popcount(alignment) <= 1 &&
            flags == 0);
    require(std::max(size, alignment) < kMappedBytes, cudaErrorMemoryAllocation);
    const emulator::MemoryRange taken{space().ranges.take(size + alignment), size + alignment};
    require(taken.address != 0, cudaErrorMemoryAllocation);
    *start = round_up(taken.address, std::max<Address>(alignment, 1));
    space().reservations[*start] = {size, taken};
  });
}

CUresult cuMemAddressFree(CUdeviceptr start, size_t size) {
  return driver_call(Needs::Init, [&] {
    const Reservation& reservation = reservation_holding(start, size);
    require(reservation.size == size && reservation.mappings.empty());
    space().ranges.give_back(reservation.taken.address, reservation.taken.size);
    space().reservations.erase(start);
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size, const CUmemAllocationProp* properties,
                     unsigned long long flags) {
  return driver_call(Needs::Init, [&] {
    require(handle != nullptr && size != 0 && size % kGranularity == 0 && flags == 0);
    require(deref(properties).type == CU_MEM_ALLOCATION_TYPE_PINNED);
    require_on_device(properties->location);
    CUmemAllocationProp granted = *properties;
    granted.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
    *handle = hand_out(std::make_shared<PhysicalMemory>(size, granted));
    runtime::context().timeline.add_host_work(trace::CommandKind::Allocate, size);
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return driver_call(Needs::Init, [&] { space().handles.erase(find_handle(handle)); });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* address) {
  return driver_call(Needs::Init, [&] {
    require(handle != nullptr);
    *handle = hand_out(deref(find_mapping(to_address(address), 1)).memory);
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle handle) {
  return driver_call(Needs::Init, [&] { deref(properties) = find_handle(handle)->second->properties; });
}

CUresult cuMemMap(CUdeviceptr start, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
  return driver_call(Needs::Init, [&] {
    const std::shared_ptr<PhysicalMemory>& memory = find_handle(handle)->second;
    require(flags == 0 && start % kGranularity == 0 && size % kGranularity == 0 &&
            find_mapping(start, size) == nullptr);
    require(offset == 0 && size == memory->size, cudaErrorNotSupported);
    reservation_holding(start, size).mappings[start] = {memory};
  });
}

CUresult cuMemUnmap(CUdeviceptr start, size_t size) {
  return driver_call(Needs::Init, [&] {
    Reservation& reservation = reservation_holding(start, size);
    const auto [first, end] = whole_mappings(reservation, start, size);
    runtime::context().host_waits_for_all();
    reservation.mappings.erase(first, end);
    show_to_emulator(reservation);
  });
}

CUresult cuMemSetAccess(CUdeviceptr start, size_t size, const CUmemAccessDesc* accesses, size_t count) {
  return driver_call(Needs::Init, [&] {
    require(accesses != nullptr && count != 0);
    Reservation& reservation = reservation_holding(start, size);
    const auto [first, end] = whole_mappings(reservation, start, size);
    for (const CUmemAccessDesc& access : std::span(accesses, count)) {
      require_on_device(access.location);
      for (auto each = first; each != end; ++each) each->second.access = access.flags;
    }
    show_to_emulator(reservation);
  });
}

CUresult cuMemGetAccess(unsigned long long* access, const CUmemLocation* location, CUdeviceptr address) {
  return driver_call(Needs::Init, [&] {
    require_on_device(deref(location));
    deref(access) = deref(find_mapping(address, 1)).access;
  });
}
