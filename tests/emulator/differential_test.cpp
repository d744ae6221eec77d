// Holds the emulator to what a real GPU gave for the forms in validation/differential/.
#include <fmt/core.h>

#include <cstdlib>
#include <map>

#include "sim/support/files.hpp"
#include "sim/support/text.hpp"
#include "tests/emulator/test_gpu.hpp"
#include "tests/support/catch.hpp"
#include "validation/differential/cases.hpp"

namespace warpsim::test {
namespace {

using namespace differential;
using Values = std::vector<std::uint64_t>;
using Record = std::map<std::string, Values>;

const std::filesystem::path kFolder = WARPSIM_SOURCE_DIR "/validation/differential";

/// WARPSIM_RECORD may name another record, such as one made with --all.
Record read_record() {
  const char* other = std::getenv("WARPSIM_RECORD");
  const std::string text = read_file(other != nullptr ? other : kFolder / "h100.txt", 1 << 28);
  Record record;
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with('#')) continue;
    const std::vector<std::string_view> words = split(line, " ");
    Values& values = record[std::string(words[0])];
    for (std::size_t i = 1; i < words.size(); ++i)
      values.push_back(std::stoull(std::string(words[i]), nullptr, 16));
  }
  return record;
}

/// Empty if the results agree with the record.
std::string differences(const std::string& form, const Values& results, const Values& recorded) {
  if (recorded.size() == 1) return digest(results) == recorded[0] ? "" : "the digests differ";
  const Values inputs = operands(form);
  const Bound* allowed = bound(form);
  std::string text;
  unsigned count = 0;
  for (unsigned index = 0; index < recorded.size(); ++index) {
    const unsigned at = sampled_case(index, recorded.size());
    if (allowed != nullptr ? within(*allowed, results[at], recorded[index]) : results[at] == recorded[index])
      continue;
    if (++count > 3) continue;
    text += fmt::format("({:x}, {:x}, {:x}) gives {:x}, not {:x}; ", inputs[3 * at], inputs[3 * at + 1],
                        inputs[3 * at + 2], results[at], recorded[index]);
  }
  return count == 0 ? "" : fmt::format("{}{} differ", text, count);
}

Values run_form(TestGpu& gpu, const std::string& form) {
  const auto in = gpu.upload(operands(form)), out = gpu.zeros(2 * kCases);
  gpu.run(form, {.blocks = kBlocks, .threads = kThreads}, {in, out});
  Values results = gpu.download<std::uint64_t>(out, kCases);
  gpu.device().release(in);
  gpu.device().release(out);
  return results;
}

}  // namespace

TEST_CASE("Every form gives what the hardware gave") {
  static const Record record = read_record();
  const int architecture = GENERATE(90, 89, 80);
  std::size_t forms = 0;
  std::string failures;
  for (const auto& source : std::filesystem::directory_iterator(kFolder / "forms")) {
    if (source.path().extension() != ".cu") continue;
    TestGpu gpu(fmt::format("{}.{}", source.path().stem().string(), architecture));
    for (const std::string& form : gpu.device().kernel_symbols(gpu.module())) {
      std::string failure;
      try {
        const Values results = run_form(gpu, form);
        failure =
            record.contains(form) ? differences(form, results, record.at(form)) : "it has not been recorded";
      } catch (const std::exception& error) {
        failure = error.what();
      }
      if (!failure.empty()) failures += fmt::format("sm_{} {}: {}\n", architecture, form, failure);
      ++forms;
    }
  }
  fmt::print("{}", failures);
  CHECK(failures.empty());
  if (architecture == 90) CHECK(forms == record.size());
}

}  // namespace warpsim::test
