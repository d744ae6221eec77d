#pragma once

#include <cxxabi.h>

#include <cctype>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>

namespace warpsim {

/// A C++ symbol as its source spells it. Any other comes back as it is.
inline std::string demangle(const std::string& symbol) {
  // With -rdc, nvcc puts a mark of its file before the symbol of what is static.
  if (const std::size_t own = symbol.find("__Z"); symbol.starts_with("__nv_static_") && own != symbol.npos)
    return demangle(symbol.substr(own + 1));
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (name) return name.get();
  // The library gives up on symbols of over 1,024 letters, such as CUTLASS's. Those keep their scopes and
  // name.
  std::string scopes;
  for (const char* rest = &symbol[symbol.starts_with("_ZN") ? 3 : 2]; std::isdigit(*rest) != 0;) {
    char* part = nullptr;
    const std::size_t length = std::strtoul(rest, &part, 10);
    if (length > std::strlen(part)) return symbol;
    scopes.append(scopes.empty() ? "" : "::").append(part, length);
    rest = part + length;
    if (*rest == 'I') return scopes + "<...>(...)";
  }
  return scopes.empty() ? symbol : scopes + "(...)";
}

}  // namespace warpsim
