// The kernels and variables that the program registered as it started, by their host addresses.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

namespace warpsim::runtime {

struct Fatbin;

struct Symbol {
  const Fatbin* fatbin = nullptr;
  std::string name;  // mangled
};

struct ManagedVariable {
  void** host_pointer = nullptr;  // through which host code reaches it
  std::string name;
};

struct Fatbin {
  const void* wrapper = nullptr;
  std::vector<ManagedVariable> managed_variables;
};

struct Registry {
  std::deque<Fatbin> fatbins;
  std::unordered_map<const void*, Symbol> functions, variables;
};

inline Registry& registry() {
  static Registry& instance = *new Registry;  // outlives the program's own destructors
  return instance;
}

}  // namespace warpsim::runtime
