// A cubin placed in device memory.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/emulator/code.hpp"
#include "sim/emulator/device.hpp"
#include "sim/emulator/memory.hpp"
#include "sim/isa/cubin.hpp"
#include "sim/isa/disassembler.hpp"

namespace warpsim::emulator {

/// Each code section has this much of the address space.
inline constexpr u64 kCodeSectionBytes = 1 << 26;

class Module {
 public:
  /// Allocates the module's variables and constants, and fills in the addresses that they hold.
  Module(ModuleId id, isa::Cubin cubin, VariablePlaces places, const DeviceOptions& options,
         DeviceMemory& memory);

  const isa::Cubin& cubin() const { return cubin_; }
  /// A data section in device memory; empty if the module has none of that name.
  const Allocation& data(std::string_view section) const { return placed_[cubin_.find_section(section)]; }
  /// What holds its __managed__ variables; empty if it has none.
  const Allocation& managed() const { return managed_; }
  /// Nothing for a symbol that is neither in the module nor a system call.
  std::optional<u64> address_of(const isa::Cubin::Symbol& symbol) const;
  /// The kernel that code names by `handle` to launch it; null if that is none of this module's.
  const isa::Cubin::Symbol* kernel_at(u64 handle) const;
  /// Copies the __constant__ variables that were given places into their bank, and gives those places.
  std::vector<trace::AddressRange> gather_constants(const DeviceMemory& memory, Pager* pager);

  /// Joins a kernel's code with the functions that it may call, and decodes it. Throws InputError.
  void link(const isa::Cubin::Symbol& kernel, Code& code);

 private:
  bool is_managed(const isa::Cubin::Symbol& symbol) const;
  void place_managed_variables(DeviceMemory& memory);
  /// Nothing for a symbol that has no address.
  std::optional<u64> value_of(const isa::Cubin::Relocation& relocation) const;
  void relocate_data(u32 section);
  std::vector<u32> reachable_sections(u32 kernel_section);
  void append_section(u32 section, Code& code, std::vector<Encoding>& encodings);

  u64 first_handle_;  // of its symbols, for those that are kernels
  isa::Cubin cubin_;
  isa::Disassembler disassembler_;
  std::vector<Allocation> placed_;  // by section
  VariablePlaces given_places_;
  Allocation managed_;
};

}  // namespace warpsim::emulator
