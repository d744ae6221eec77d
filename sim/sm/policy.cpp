#include "sim/sm/policy.hpp"

#include <fmt/format.h>

#include <map>
#include <vector>

#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::sm {
namespace {

std::map<std::string, PolicyFactory>& factories() {
  static std::map<std::string, PolicyFactory> by_name;
  return by_name;
}

}  // namespace

void register_policy(const std::string& name, PolicyFactory factory) {
  factories()[name] = std::move(factory);
}

std::unique_ptr<Policy> make_policy(const std::string& name) {
  if (const auto found = factories().find(name); found != factories().end()) return found->second();
  std::vector<std::string> names;
  for (const auto& entry : factories()) names.push_back(entry.first);
  throw InputError("sm.scheduler.policy: '{}' is not one of {}{}", name, fmt::join(names, ", "),
                   suggestion(name, names));
}

}  // namespace warpsim::sm
