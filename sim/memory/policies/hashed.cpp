#include "sim/memory/address_mapping.hpp"

namespace warpsim::memory {
namespace {

/// Hashes addresses, which is what the interface does unless a policy overrides it.
const AddressMappings::Entry<AddressMapping> kHashed("hashed");

}  // namespace
}  // namespace warpsim::memory
