#include "sim/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "tools/lessons/pictures.hpp"
#include "tools/lessons/present.hpp"

namespace warpsim::lessons {
namespace {

// A command between backticks counts as one word, so that it can be copied.
std::vector<std::string> words_of(std::string_view paragraph) {
  std::vector<std::string> words;
  for (const std::string_view word : split(paragraph, " ")) {
    if (words.empty() || std::ranges::count(words.back(), '`') % 2 == 0) {
      words.emplace_back(word);
    } else {
      words.back().append(" ").append(word);
    }
  }
  return words;
}

// Lines of `text` are paragraphs. Each starts with `lead`, and goes on below that.
std::string wrapped(std::string_view text, std::size_t width, std::string_view lead = "") {
  std::string result;
  for (const std::string_view paragraph : split(text, "\n")) {
    if (!result.empty()) result += '\n';
    std::string line(lead);
    for (const std::string& word : words_of(paragraph)) {
      if (line.size() > lead.size() && line.size() + 1 + word.size() > width)
        result += std::exchange(line, std::string(lead.size(), ' ')) + '\n';
      line += (line.size() > lead.size() ? " " : "") + printable(word);
    }
    result += line + '\n';
  }
  return result;
}

std::string indented(const std::string& code) {
  std::string text;
  std::istringstream lines(code);
  for (std::string line; std::getline(lines, line);)
    text += line.empty() ? "\n" : "    " + printable(line) + '\n';
  return text;
}

std::string table(const PartOutcome& outcome) {
  constexpr double kBarWidth = 14;
  const Part& part = *outcome.part;
  const Figure& compared = *part.figures.front();
  std::vector<std::vector<std::string>> columns;
  const auto add = [&](const std::string& heading, auto cell) {
    std::vector<std::string>& column = columns.emplace_back(1, heading);
    for (const VariantOutcome& variant : outcome.variants) column.push_back(printable(cell(variant)));
  };
  double most = 0;
  for (const VariantOutcome& variant : outcome.variants)
    most = std::max(most, compared.value(variant.simulated).value_or(0));

  add("", [](const VariantOutcome& variant) { return variant.variant->label; });
  add("", [&](const VariantOutcome& variant) {
    const double value = compared.value(variant.simulated).value_or(0);
    return std::string(value > 0 ? std::max(std::lround(kBarWidth * value / most), 1L) : 0, '#');
  });
  for (const Figure* figure : part.figures) {
    add(figure->heading(printable(part.unit)),
        [&](const VariantOutcome& variant) { return figure->text(variant.simulated); });
    if (columns.size() == 3 && outcome.has_measurements())
      add("Measured", [&](const VariantOutcome& variant) { return compared.text(variant.measured); });
  }

  std::vector<std::string> lines(outcome.variants.size() + 1);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::size_t width = std::ranges::max(columns[i], {}, &std::string::size).size();
    for (std::size_t row = 0; row < lines.size(); ++row)
      lines[row] += fmt::format(fmt::runtime(i < 2 ? "  {:<{}}" : "  {:>{}}"), columns[i][row], width);
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

std::string lesson_text(const Lesson& lesson, std::span<const PartOutcome> outcomes,
                        const views::TerminalOptions& options) {
  const auto heading = [](const std::string& title, char rule) {
    return fmt::format("{}\n{}\n\n", printable(title), std::string(title.size(), rule));
  };
  std::string text = heading(lesson.title, '=') + wrapped(lesson.question, options.width);
  for (const PartOutcome& outcome : outcomes) {
    const Part& part = *outcome.part;
    text += '\n' + heading(part.title, '-');
    if (!part.code.empty()) text += indented(part.code) + '\n';
    text += table(outcome) + '\n' + wrapped(outcome.hardware_note(), options.width, "  ") + '\n';
    if (part.picture) text += picture_text(outcome, options) + '\n';
    text += wrapped(outcome.explanation(), options.width);
  }
  if (!lesson.next.empty()) text += '\n' + heading("Try next", '-');
  for (const std::string& idea : lesson.next) text += wrapped(idea, options.width, "- ");
  return text;
}

}  // namespace warpsim::lessons
