// The keys whose values name policies. The policies live in layers that use this one, so they say here what
// their names are.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace warpsim::config {

using PolicyNames = std::function<std::vector<std::string>()>;

/// By key. `parameters` takes the choices of those keys from here.
inline std::map<std::string, PolicyNames>& policy_keys() {
  static std::map<std::string, PolicyNames> by_key;
  return by_key;
}

}  // namespace warpsim::config
