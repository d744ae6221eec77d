#include <fmt/ranges.h>

#include <algorithm>

#include "sim/support/text.hpp"
#include "validation/accuracy/report.hpp"

namespace warpsim::validation {
namespace {

constexpr std::size_t kLongestName = 44;

std::string remark(const KernelComparison& kernel) {
  if (!kernel.same_sass()) return "  the measurement belongs to other SASS";
  if (!kernel.judged()) return "  short: not in the mean";
  return kernel.races ? "  polls or races: counts not checked" : "";
}

std::string kernel_table(const std::vector<ProgramComparison>& programs) {
  std::size_t first = std::string_view("program").size(), second = first;
  for (const ProgramComparison& comparison : programs) {
    first = std::max(first, comparison.program.name.size());
    for (const auto& kernel : comparison.kernels)
      second = std::max(second, short_name(kernel.simulated.name).size());
  }

  std::string text = fmt::format("{:{}}  {:{}} {:>10} {:>10} {:>8}\n", "program", first, "kernel", second,
                                 "measured", "simulated", "error");
  for (const ProgramComparison& comparison : programs) {
    const std::string& name = comparison.program.name;
    if (!comparison.other_launches.empty())
      text += fmt::format("{:{}}  {}\n", name, first, comparison.other_launches);
    for (const KernelComparison& kernel : comparison.kernels) {
      text += fmt::format("{:{}}  {:{}} {:10} {:10} {:+7.1f}%{}\n", name, first,
                          short_name(kernel.simulated.name), second, kernel.measured.cycles,
                          kernel.simulated.cycles, 100 * kernel.error(), remark(kernel));
      for (const std::string& count : kernel.wrong_counts)
        text += fmt::format("{:{}}    ! {}{}\n", "", first, count,
                            comparison.program.has_known_count_error ? " (a known error)" : "");
    }
  }
  return text;
}

std::string summary_table(const std::vector<Summary>& summaries) {
  if (summaries.empty()) return "";
  std::string text = fmt::format("\n{:20} {:>8} {:>8} {:>8} {:>20}\n", "absolute error", "kernels", "mean",
                                 "worst", "mean net of launch");
  for (const Summary& summary : summaries) {
    const std::string label =
        summary.family.empty() ? std::string(to_string(summary.suite)) : "  " + summary.family;
    text += fmt::format("{:20} {:8} {:7.1f}% {:7.1f}% {:19.1f}%\n", label, summary.kernels,
                        100 * summary.mean, 100 * summary.worst, 100 * summary.mean_net_of_launch);
  }
  return text;
}

}  // namespace

std::string short_name(std::string_view kernel) {
  std::string name;
  int depth = 0;
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    constexpr std::string_view kAnonymous = "(anonymous namespace)";
    if (kernel.substr(i).starts_with(kAnonymous)) {
      i += kAnonymous.size() - 1;
      continue;
    }
    const char letter = kernel[i];
    if (depth == 0 && letter == '(') break;
    depth += (letter == '<') - (letter == '>');
    name += letter;
    if (depth == 0 && (letter == ' ' || letter == ':')) name.clear();
  }
  if (name.size() > kLongestName) name = name.substr(0, kLongestName - 3) + "...";
  return name;
}

std::string to_text(const Validation& validation) {
  std::string text = fmt::format("Cycles on the {}\n\n", validation.gpu);
  text += kernel_table(validation.programs) + summary_table(validation.summaries()) + '\n';
  if (!validation.unmeasured.empty()) {
    text += fmt::format("Not measured on this card: {}\n", fmt::join(validation.unmeasured, ", "));
  }
  const std::vector<std::string> objections = validation.objections();
  for (const std::string& objection : objections) text += fmt::format("Failed: {}\n", objection);
  if (objections.empty())
    text += fmt::format("Passed, with a tolerance of {:g}%\n", 100 * validation.tolerance);
  return printable(text);
}

}  // namespace warpsim::validation
