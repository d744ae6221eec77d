#include <regex>

#include "sim/support/files.hpp"
#include "tests/support/catch.hpp"
#include "tools/lessons/present.hpp"

using namespace warpsim;
using namespace warpsim::lessons;

namespace {

// Runs on an H100 differ by up to 5%, so variants that are closer than this have no order.
constexpr double kDistinct = 1.1;

/// Returns how many pairs of variants the hardware told apart.
unsigned check_ranking(const PartOutcome& outcome) {
  const Figure& figure = *outcome.part->figures.front();
  unsigned pairs = 0;
  for (const VariantOutcome& one : outcome.variants) {
    for (const VariantOutcome& other : outcome.variants) {
      const auto more = figure.value(one.measured), less = figure.value(other.measured);
      if (!more || !less || *more < kDistinct * *less) continue;
      INFO(outcome.part->title << ": " << one.variant->label << " against " << other.variant->label);
      CHECK(figure.value(one.simulated) > figure.value(other.simulated));
      ++pairs;
    }
  }
  return pairs;
}

// The words around a figure are fixed, so a change in the model must not turn them round.
void check_claims(const std::string& explanation) {
  static const std::regex kClaim("([0-9.]+) times (faster|sooner|as long)");
  for (std::sregex_iterator claim(explanation.begin(), explanation.end(), kClaim), end; claim != end;
       ++claim) {
    INFO(claim->str());
    CHECK(std::stod((*claim)[1]) > kDistinct);
  }
}

std::vector<double> spans(const PartOutcome& outcome) {
  std::vector<double> values;
  values.reserve(outcome.variants.size());
  for (const VariantOutcome& variant : outcome.variants) values.push_back(variant.simulated.at(kSpan));
  return values;
}

std::string own_lesson(const std::string& part) {
  const TemporaryDirectory folder;
  write_file(folder.path() / "a.sass", "FADD R0, R1, R2 ; stall=7");
  write_file(folder.path() / "lesson.yaml",
             "format_version: 1\r\ntitle: Mine\r\nquestion: Why?\r\nparts:\r\n  - {title: One, gpu: "
             "classroom.yaml, " +
                 part + "}\r\n");
  const Lesson lesson = read_lesson(find_lesson(folder.path()));
  return lesson_text(lesson, run_lesson(lesson, {}), {});
}

}  // namespace

TEST_CASE("Every lesson runs, and ranks its measured variants as the hardware does") {
  const auto folders = bundled_lessons();
  REQUIRE(folders.size() == 11);
  for (const std::filesystem::path& folder : folders) {
    INFO(folder);
    const Lesson lesson = read_lesson(folder);
    const std::vector<PartOutcome> outcomes = run_lesson(lesson, {});
    unsigned pairs = 0;
    for (const PartOutcome& outcome : outcomes) {
      pairs += check_ranking(outcome);
      check_claims(outcome.explanation());
      CHECK_THAT(outcome.hardware_note(), !mentions("other code") && !mentions("Not yet"));
      CHECK_THAT(outcome.explanation(), !mentions(" - ") && !mentions("{"));
    }
    CHECK(pairs > 0);
    CHECK_THAT(lesson_text(lesson, outcomes, {}), mentions("Try next"));
  }
}

TEST_CASE("The lesson on policies agrees with pencil and paper", "[threads]") {
  // Greedy: the 24 instructions issue in cycles 0 to 23. Round robin: the multiplies issue in cycles 8 to 11,
  // so nothing can in 12 to 15.
  const Lesson lesson = read_lesson(find_lesson("Scheduling"));
  CHECK(spans(run_lesson(lesson, {}).at(0)) == std::vector<double>{28, 24, 24});
}

TEST_CASE("A lesson of one's own quotes its run, and its mistakes are named") {
  const std::string variants = "figures: [span], variants: [{id: a, label: A, trace: a.sass}], ";
  CHECK_THAT(own_lesson(variants + "explanation: 'It takes {a.span}, or {a.span/a.instructions} each.'"),
             mentions("It takes 7, or 7 each.") && mentions("only in the simulator"));
  CHECK_THROWS_WITH(own_lesson(variants + "explanation: '{b.span}'"), mentions("quotes 'b.span'"));
  CHECK_THROWS_WITH(own_lesson(variants + "explanaton: x"),
                    mentions("lesson.yaml:5") && mentions("did you mean 'explanation'"));
  CHECK_THROWS_WITH(
      own_lesson("figures: [span], variants: [{id: a, label: A, trace: b.sass}], explanation: x"),
      mentions("no file b.sass"));
  CHECK_THROWS_WITH(find_lesson("12"), mentions("from 1 to 11"));
}
