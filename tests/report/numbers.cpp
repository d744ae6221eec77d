#include "sim/report/numbers.hpp"

#include "tests/support/catch.hpp"

namespace warpsim::report {

TEST_CASE("Numbers round halves away from zero, and take the next unit when they round up to it") {
  CHECK(grouped(1'234'566.5) == "1,234,567");
  CHECK(grouped(-0.4) == "0");
  CHECK(number_text(7) == "7");
  CHECK(number_text(0.125) == "0.13");
  CHECK(number_text(0.0123) == "0.012");
  CHECK(number_text(-99.96) == "-100");
  CHECK(percent_text(12.25) == "12.3%");
  CHECK(percent_text(0.04) == "0.04%");
  CHECK(bytes_text(32) == "32 B");
  CHECK(bytes_text(999'949) == "999.9 kB");
  CHECK(bytes_text(999'951) == "1.00 MB");
  CHECK(time_text(-4022) == "-4.02 us");
  CHECK(time_text(2.5e9) == "2.500 s");
}

}  // namespace warpsim::report
