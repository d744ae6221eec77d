#include "sim/emulator/module.hpp"

#include <algorithm>
#include <cstring>

#include "sim/emulator/system_calls.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::emulator {
namespace {

using isa::Cubin;

enum RelocationType : u8 {
  kAddress = 0x02,
  kGenericAddress = 0x04,
  kKernelHandle = 0x23,
  kLowWord = 0x38,
  kHighWord = 0x39,
  kCallTarget = 0x3a,
  kLowKernelHandle = 0x3e,
  kHighKernelHandle = 0x3f,
  kWideCallTarget = 0x4b,
};

// The handles of kernels lie in no memory.
constexpr u64 kFirstKernelHandle = 0x4000'0000'0000, kHandlesOfModule = 1 << 24;

bool names_kernel(const Cubin::Relocation& relocation) {
  return relocation.type == kKernelHandle || relocation.type == kLowKernelHandle ||
         relocation.type == kHighKernelHandle;
}

bool is_call(const Cubin::Relocation& relocation) {
  return relocation.type == kCallTarget || relocation.type == kWideCallTarget;
}

/// The device runtime's library is linked into the module, but its functions lead into the driver.
bool is_replaced(const Cubin::Symbol& symbol) {
  return symbol.is_function && symbol.name.find("cuda") != std::string::npos &&
         SystemCalls::address_of(symbol.name);
}

u64 code_address(u32 section) { return kCodeBase + section * kCodeSectionBytes; }

Region region_of(const Cubin::Section& section, const DeviceOptions& options) {
  if (!section.name.starts_with(".nv.global") && section.name != ".nv.constant3") return Region::Driver;
  return options.host_sees_variables ? Region::Variables : Region::Device;
}

template <class T>
T word_at(const std::string& bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

}  // namespace

Module::Module(ModuleId id, Cubin cubin, VariablePlaces places, const DeviceOptions& options,
               DeviceMemory& memory)
    : first_handle_(kFirstKernelHandle + id * kHandlesOfModule),
      cubin_(std::move(cubin)),
      disassembler_(cubin_, options.nvdisasm),
      placed_(cubin_.sections().size()),
      given_places_(std::move(places)) {
  for (u32 index = 0; index < placed_.size(); ++index) {
    const Cubin::Section& section = cubin_.sections()[index];
    if (!section.is_data()) continue;
    placed_[index] = memory.allocate(section.size, region_of(section, options));
    if (placed_[index].address == 0) {
      throw InputError("there is no memory for a module's {} bytes of {}", section.size,
                       printable(section.name));
    }
    std::memcpy(placed_[index].host, section.bytes.data(), section.bytes.size());
  }
  if (options.host_sees_variables) place_managed_variables(memory);
  for (u32 index = 0; index < placed_.size(); ++index) {
    if (placed_[index].address != 0) relocate_data(index);
  }
  if (managed_.address == 0) return;
  for (const Cubin::Symbol& symbol : cubin_.symbols()) {
    if (!is_managed(symbol)) continue;
    std::memcpy(managed_.host + (given_places_.at(symbol.name) - managed_.address),
                placed_[symbol.section].host + symbol.value, symbol.size);
  }
}

bool Module::is_managed(const Cubin::Symbol& symbol) const {
  const Allocation& section = placed_[symbol.section];
  return symbol.is_managed && section.address != 0 &&
         section.holds(section.address + symbol.value, symbol.size);
}

void Module::place_managed_variables(DeviceMemory& memory) {
  VariablePlaces offsets;
  u64 bytes = 0;
  for (const Cubin::Symbol& symbol : cubin_.symbols()) {
    if (!is_managed(symbol)) continue;
    const u64 offset = offsets[symbol.name] = round_up(bytes, DeviceMemory::kAlignment);
    bytes = offset + symbol.size;
  }
  if (bytes == 0) return;
  managed_ = memory.allocate(bytes, Region::Managed);
  if (managed_.address == 0) throw InputError("there is no memory for a module's {} managed bytes", bytes);
  for (const auto& [name, offset] : offsets) given_places_[name] = managed_.address + offset;
}

std::optional<u64> Module::address_of(const Cubin::Symbol& symbol) const {
  if (symbol.section == 0 || is_replaced(symbol)) return SystemCalls::address_of(symbol.name);
  if (cubin_.sections()[symbol.section].is_code()) return code_address(symbol.section) + symbol.value;
  if (const auto given = given_places_.find(symbol.name); given != given_places_.end()) return given->second;
  return placed_[symbol.section].address + symbol.value;
}

std::optional<u64> Module::value_of(const Cubin::Relocation& relocation) const {
  return names_kernel(relocation) ? first_handle_ + relocation.symbol
                                  : address_of(cubin_.symbols()[relocation.symbol]);
}

const Cubin::Symbol* Module::kernel_at(u64 handle) const {
  const u64 index = handle - first_handle_;
  return index < cubin_.symbols().size() && cubin_.symbols()[index].is_kernel ? &cubin_.symbols()[index]
                                                                              : nullptr;
}

std::vector<trace::AddressRange> Module::gather_constants(const DeviceMemory& memory, Pager* pager) {
  std::vector<trace::AddressRange> places;
  if (given_places_.empty()) return places;
  const u32 section = cubin_.find_section(".nv.constant3");
  const Allocation& bank = placed_[section];
  for (const Cubin::Symbol& symbol : cubin_.symbols()) {
    const auto given = given_places_.find(symbol.name);
    if (section == 0 || symbol.section != section || given == given_places_.end()) continue;
    const Allocation* source = memory.find(given->second);
    if (source == nullptr || !source->holds(given->second, symbol.size) ||
        !bank.holds(bank.address + symbol.value, symbol.size)) {
      throw InputError("the constant {} is not in memory", printable(symbol.name));
    }
    if (Pager::Pages* pages = pager != nullptr ? pager->pages_of(*source) : nullptr)
      pages->reach(given->second, given->second + symbol.size);
    std::memcpy(bank.host + symbol.value, source->host + (given->second - source->address), symbol.size);
    places.push_back({given->second, symbol.size});
  }
  return places;
}

void Module::relocate_data(u32 section) {
  const Cubin::Section& source = cubin_.sections()[section];
  for (const Cubin::Relocation& relocation : source.relocations) {
    const Cubin::Symbol& symbol = cubin_.symbols()[relocation.symbol];
    const bool known =
        relocation.type == kAddress || relocation.type == kGenericAddress || names_kernel(relocation);
    if (symbol.is_kernel && !known) continue;
    if (!known || !placed_[section].holds(placed_[section].address + relocation.offset, sizeof(u64))) {
      throw InputError("relocation type {:#x} of {} in {} is not supported", relocation.type,
                       printable(symbol.name), printable(source.name));
    }
    std::byte* place = placed_[section].host + relocation.offset;
    u64 value = 0;
    std::memcpy(&value, place, sizeof value);
    // An unknown function stays null, and faults only if it is called.
    value = value_of(relocation).value_or(0) + relocation.addend.value_or(value);
    std::memcpy(place, &value, sizeof value);
  }
}

std::vector<u32> Module::reachable_sections(u32 kernel_section) {
  std::vector<u32> reached{kernel_section};
  const auto add_target = [&](const Cubin::Relocation& relocation) {
    const Cubin::Symbol& symbol = cubin_.symbols()[relocation.symbol];
    const bool callable =
        symbol.is_function && !symbol.is_kernel && symbol.section != 0 && !is_replaced(symbol);
    if (callable && std::ranges::count(reached, symbol.section) == 0) reached.push_back(symbol.section);
  };
  const auto calls_through_pointer = [](const isa::ListedInstruction& instruction) {
    return instruction.text.find("CALL.ABS") != std::string::npos &&
           instruction.reference_at == std::string::npos;
  };
  std::size_t visited = 0;
  while (visited < reached.size()) {  // the list grows meanwhile
    const u32 caller = reached[visited++];
    std::ranges::for_each(cubin_.sections()[caller].relocations, add_target);
    if (std::ranges::none_of(disassembler_.section(caller), calls_through_pointer)) continue;
    // Any function whose address is taken may be the one.
    for (const Cubin::Section& section : cubin_.sections()) {
      if (!section.is_code() && !section.is_data()) continue;
      for (const Cubin::Relocation& relocation : section.relocations) {
        if (!is_call(relocation) && relocation.addend.value_or(0) == 0) add_target(relocation);
      }
    }
  }
  return reached;
}

void Module::append_section(u32 section, Code& code, std::vector<Encoding>& encodings) {
  const Cubin::Section& source = cubin_.sections()[section];
  const std::vector<isa::ListedInstruction>& listed = disassembler_.section(section);
  trace::Kernel& kernel = code.kernel;
  const u64 first = kernel.code.size();
  for (std::size_t index = 0; index < listed.size(); ++index) {
    const isa::ListedInstruction& instruction = listed[index];
    const u64 offset = index * isa::kInstructionBytes;
    trace::CodeLine line{.sass = instruction.with(
                             instruction.target ? first * isa::kInstructionBytes + *instruction.target : 0),
                         .control = isa::ControlCode::decode(word_at<u64>(source.bytes, offset + 8)),
                         .line = instruction.line};
    if (line.line != 0) {
      const std::string& file = disassembler_.file(instruction.file);
      line.file = std::ranges::find(kernel.files, file) - kernel.files.begin();
      if (line.file == kernel.files.size()) kernel.files.push_back(file);
    }
    kernel.code.push_back(std::move(line));
    encodings.push_back(
        {.immediate = word_at<u32>(source.bytes, offset + 4), .address = code_address(section) + offset});
  }

  // The text keeps a zero for each symbol, so that it does not depend on where data happens to lie.
  for (const Cubin::Relocation& relocation : source.relocations) {
    const Cubin::Symbol& symbol = cubin_.symbols()[relocation.symbol];
    const std::optional<u64> address = value_of(relocation);
    if (symbol.name.starts_with("__cuda_syscall_cnp")) {
      throw InputError(
          "kernel {} calls {} of the old device runtime (CDP1), which is not supported; build it without "
          "CUDA_FORCE_CDP1_IF_SUPPORTED, and use tail launches in place of cudaDeviceSynchronize",
          printable(kernel.name), printable(source.name.substr(source.name.rfind('.') + 1)));
    }
    if (!address) {
      throw InputError("kernel {} uses {}, which is not supported", printable(kernel.name),
                       printable(symbol.name));
    }
    const bool known = is_call(relocation) || relocation.type == kLowWord || relocation.type == kHighWord ||
                       names_kernel(relocation);
    if (!known || relocation.offset >= source.bytes.size()) {
      throw InputError("kernel {} needs relocation type {:#x} of {}, which is not supported",
                       printable(kernel.name), relocation.type, printable(symbol.name));
    }
    const u64 value = *address + relocation.addend.value_or(0);
    encodings[first + relocation.offset / isa::kInstructionBytes].relocated =
        relocation.type == kHighWord || relocation.type == kHighKernelHandle ? value >> 32 : value;
    kernel.calls_device_runtime |= SystemCalls::needs_device_runtime(*address);
  }
}

void Module::link(const Cubin::Symbol& kernel, Code& code) {
  std::vector<Encoding> encodings;
  for (const u32 section : reachable_sections(kernel.section)) {
    code.sections[code_address(section)] = encodings.size();
    append_section(section, code, encodings);
  }
  decode(code, encodings);
}

}  // namespace warpsim::emulator
