// The stand-ins against what NVIDIA's libraries gave on a GPU. blas.cu also checks each value against the
// host.
#include "sim/support/text.hpp"
#include "tests/libraries/programs.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

/// The lines after "[group]", up to the next such.
Words section(std::string_view text, const std::string& group) {
  Words lines;
  bool is_inside = false;
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with('[')) is_inside = line == '[' + group + ']';
    if (is_inside) lines.emplace_back(line);
  }
  return lines;
}

void check_as_recorded(const std::string& name, const Words& groups, const Words& flags = {},
                       const Words& options = {}) {
  Words command = groups;
  command.insert(command.begin(), library_program(name + ".cu", flags));
  const ProcessResult result = Shell().trace(command, options);
  check_success(result);
  const std::string recording = read_file(library_source(name + ".h200.txt"), 1 << 20);
  for (const std::string& group : groups) {
    const Words expected = section(recording, group), found = section(result.output, group);
    REQUIRE(expected.size() > 1);
    CHECK(found.size() == expected.size());
    for (std::size_t i = 0; i < std::min(found.size(), expected.size()); ++i) CHECK(found[i] == expected[i]);
  }
}

}  // namespace

TEST_CASE("each kind of substitute for cuBLAS gives the real results and statuses") {
  check_as_recorded("blas", {"first_products", "first_vectors", "first_epilogue", "statuses"});
}

TEST_CASE("cuRAND's generators give the real sequences and statuses") {
  check_as_recorded("rand", {"first", "host", "statuses"});
}

TEST_CASE("all of the substitutes for cuBLAS give the real results", "[.full]") {
  check_as_recorded(
      "blas",
      {"every_type", "every_tile", "special_products", "random_products", "matrix_vector", "math_modes",
       "real_vectors", "other_vectors", "matrix_updates", "epilogues", "row_order", "fp8"},
      own_headers());
  check_success(Shell().trace({library_program("blas.cu", own_headers()), "factors_by_row"}));
}

TEST_CASE("GPUs without wgmma give them too", "[.full]") {
  check_as_recorded("blas", {"every_type", "every_tile"}, own_headers(), {"--gpu", "a100"});
  check_as_recorded("blas", {"every_tile", "fp8"}, own_headers(), {"--gpu", "rtx4090"});
}

TEST_CASE("cuRAND's kernels give the real sequences", "[.full]") {
  check_as_recorded("rand", {"device"}, own_headers());
#if WARPSIM_HAS_MTGP32
  check_as_recorded("rand", {"twister"}, own_headers());
#endif
}
