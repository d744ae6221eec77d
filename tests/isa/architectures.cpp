#include "sim/isa/architectures.hpp"

#include <algorithm>

#include "sim/support/error.hpp"
#include "tests/support/catch.hpp"

namespace warpsim::isa {

TEST_CASE("each architecture finds its own row") {
  CHECK(std::ranges::is_sorted(kArchitectures, {}, &Architecture::number));
  for (const Architecture& row : kArchitectures) CHECK(&architecture(row.number) == &row);
}

TEST_CASE("an architecture without a row takes the latest of its major version, or is refused") {
  CHECK(architecture(87).number == 86);
  CHECK(find_architecture(75) == nullptr);
  CHECK_THROWS_WITH(architecture(75),
                    "code for sm_75 is not supported, only code for " + architecture_names());
  CHECK(architecture_names().starts_with("sm_80, sm_86, "));
}

}  // namespace warpsim::isa
