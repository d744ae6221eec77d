// Arrays, textures and surfaces, against what a GPU printed for the same programs.
#include <cstdlib>

#include "sim/support/text.hpp"
#include "tests/tools/command.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

constexpr const char* kRecordings = WARPSIM_SOURCE_DIR "/validation/differential/textures/";

/// A line that starts with ~ holds mipmap levels, in 256ths.
void check_recorded_line(std::string_view ours, std::string_view recorded) {
  if (!recorded.starts_with('~')) {
    CHECK(std::string(ours) == std::string(recorded));
    return;
  }
  INFO(ours << "\n" << recorded);
  const auto our_words = split(ours, " "), recorded_words = split(recorded, " ");
  REQUIRE(our_words.size() == recorded_words.size());
  for (std::size_t i = 2; i < our_words.size(); ++i)
    CHECK(std::abs(parse_integer(our_words[i]).value_or(-9) - parse_integer(recorded_words[i]).value_or(9)) <=
          2);
}

void check_recording(const std::string& name, const std::string& gpu) {
  const Shell shell;
  const ProcessResult result =
      shell.warpsim({"trace", "--gpu", gpu, "-o", shell.trace_file(), kRecordings + name + ".cu"});
  const std::string recording = read_file(kRecordings + name + ".h200.txt", 1 << 20);
  const auto ours = split(result.output, "\n"), recorded = split(recording, "\n");
  INFO(result.errors);
  REQUIRE(ours.size() >= recorded.size());
  for (std::size_t i = 0; i < recorded.size(); ++i) check_recorded_line(ours[i], recorded[i]);
}

void check_texture_case(const std::string& name, int status, const Words& words) {
  INFO(name);
  check_error(Shell().trace({program("textures.cu"), name}), status, words);
}

}  // namespace

TEST_CASE("calls for arrays and textures give a GPU's errors and texels") {
  check_recording("calls", "h200");
}

TEST_CASE("fetches give a GPU's bits") {
  // The code for sm_89 has the same forms as that for sm_80.
  check_recording("values", "h200");
  check_recording("values", "a100");
}

TEST_CASE("a gather of blue is told from a handle in a register") {
  const Shell shell;
  check_success(shell.trace({program("textures.cu"), "blue"}));
  check_success(shell.warpsim(
      {"trace", "--gpu", "a100", "-o", shell.trace_file(), source("textures.cu"), "--", "blue"}));
}

TEST_CASE("faults of textures and surfaces are named, and so is what they lack") {
  check_texture_case("outside", kProgramFailed,
                     {"out-of-bounds", "(20, 0, 0)", "20 bytes x 4 x 1", "SULD", "textures.cu:"});
  check_texture_case("misaligned", kProgramFailed, {"misaligned 4-byte access to a surface"});
  check_texture_case("freed", kProgramFailed,
                     {"offset 12 in an allocation of 256 bytes that was freed", "TLD"});
  check_texture_case("anisotropic", kBadInput, {"maxAnisotropy"});
  check_texture_case("compressed", kBadInput, {"block-compressed"});
}
