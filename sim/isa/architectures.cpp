#include "sim/isa/architectures.hpp"

#include "sim/support/error.hpp"

namespace warpsim::isa {

const Architecture& architecture(unsigned number) {
  if (const Architecture* row = find_architecture(number)) return *row;
  throw InputError("code for sm_{} is not supported, only code for {}", number, architecture_names());
}

std::string architecture_names() {
  std::string names;
  for (const Architecture& row : kArchitectures) {
    if (!names.empty()) names += row.number == kNewestArchitecture ? " and " : ", ";
    names += fmt::format("sm_{}", row.number);
  }
  return names;
}

}  // namespace warpsim::isa
