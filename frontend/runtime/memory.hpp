// What kind of memory each address is.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "frontend/runtime/cuda.hpp"
#include "frontend/runtime/managed.hpp"
#include "sim/emulator/device.hpp"

namespace warpsim::runtime {

class GraphMemory;

enum class MemoryKind { Device, Managed, Pinned, Registered, Pageable };

struct Allocation {
  Address start = 0;
  std::uint64_t size = 0;
  MemoryKind kind = MemoryKind::Device;
  unsigned flags = 0;
  cudaMemPool_t pool = nullptr;
  GraphMemory* graph_memory = nullptr;
  /// Kernels cannot reach the program's own memory, so they work on this copy of a registered range.
  Address mirror = 0;
  std::vector<std::byte> mirrored_bytes;  // as they were before the kernel, if the host runs meanwhile
};

/// One side of a copy.
struct Place {
  std::byte* bytes = nullptr;
  MemoryKind kind = MemoryKind::Pageable;

  bool is_on_device() const { return kind == MemoryKind::Device || kind == MemoryKind::Managed; }
};

class Memory {
 public:
  Memory(emulator::Device& device, std::uint64_t capacity)
      : managed(device), device_(device), capacity_(capacity) {}

  /// Null for a size of zero.
  void* allocate(std::uint64_t size, MemoryKind kind, unsigned flags = 0, cudaMemPool_t pool = nullptr);
  void register_host(Address start, std::uint64_t size, unsigned flags);
  /// Frees or unregisters what starts at `start`.
  void release(Address start);
  void release_all();

  /// The allocation or registered range that holds `address`. Variables are not among them.
  Allocation* find(Address address);
  /// Fails if the range runs past the end of its allocation.
  Place place(Address address, std::uint64_t size);
  /// Where kernels find `address`, which must be in an allocation or a registered range.
  Address device_address(Address address);
  std::uint64_t pool_bytes(cudaMemPool_t pool) { return pool_bytes_[pool]; }
  std::uint64_t free_bytes() const { return capacity_ - used_; }
  /// For device memory that has no address of its own.
  void take(std::uint64_t bytes);
  void give_back(std::uint64_t bytes) { used_ -= bytes; }

  /// The addresses at which kernels reach the host's memory: pinned, registered, and managed pages that
  /// advice keeps there. Sorted and apart; they may take in addresses that hold nothing.
  std::vector<emulator::MemoryRange> host_ranges();

  /// Call around each kernel. The first also redirects the parameters that point into a registered range.
  void update_mirrors(std::span<std::byte> parameters);
  void write_mirrors_back();

  ManagedPages managed;
  bool host_runs_meanwhile = false;  // so it may write a registered range while a kernel works on the mirror

 private:
  emulator::Device& device_;
  std::uint64_t capacity_;
  std::uint64_t used_ = 0;
  std::map<cudaMemPool_t, std::uint64_t> pool_bytes_;
  std::map<Address, Allocation> allocations_;
  std::map<Address, Address> mirrored_;  // from the start of a mirror's allocation to that of its range
};

}  // namespace warpsim::runtime
