#pragma once

#include <memory>
#include <typeinfo>

namespace warpsim::memory {

/// Null if `policy` overrides nothing of its interface. The unit then does what the interface would, inline,
/// so that a seam which is not used costs no virtual calls.
template <class Interface>
std::unique_ptr<Interface> unless_default(std::unique_ptr<Interface> policy) {
  const Interface& made = *policy;
  if (typeid(made) == typeid(Interface)) policy.reset();
  return policy;
}

}  // namespace warpsim::memory
