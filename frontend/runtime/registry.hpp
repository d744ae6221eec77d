// The program's GPU code, and its kernels and variables by the host addresses that stand for them.
#pragma once

#include <deque>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/runtime/handle.hpp"
#include "frontend/runtime/jit.hpp"

namespace warpsim::runtime {

struct ManagedVariable {
  void** host_pointer = nullptr;  // through which host code reaches it
  std::string name;
};

/// A fatbin that nvcc's code registered, or an image that the program loaded. The driver API's modules are
/// these too.
struct Library : HasHandle<Library, cudaLibrary_t, cudaErrorInvalidResourceHandle> {
  explicit Library(const void* fatbin_wrapper) : wrapper(fatbin_wrapper) {}
  explicit Library(MachineCode loaded) : code(std::move(loaded)) {}

  const void* wrapper = nullptr;
  MachineCode code;  // a registered one has none until its first use
  std::vector<ManagedVariable> managed_variables;
  /// Those that the program has looked up. The address of its name stands for each.
  std::set<std::string> kernels;
  bool is_unloaded = false;
  bool is_substitute = false;  // see substitutes.hpp
};

struct Symbol {
  Library* library = nullptr;
  std::string name;  // mangled
};

struct Registry {
  std::deque<Library> libraries;
  std::unordered_map<const void*, Symbol> functions, variables;
};

inline Registry& registry() {
  static Registry& instance = *new Registry;  // outlives the program's own destructors
  return instance;
}

/// Gives a kernel that the program finds by its name an address to stand for it.
inline const void* register_kernel(Library& library, const std::string& name) {
  const void* address = &*library.kernels.insert(name).first;
  registry().functions[address] = {&library, name};
  return address;
}

}  // namespace warpsim::runtime
