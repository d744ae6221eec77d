#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>

#include "sim/report/page.hpp"
#include "sim/support/text.hpp"
#include "validation/accuracy/published.hpp"
#include "web/validation.hpp"

namespace warpsim::validation {
namespace {

std::string caveat(const PublishedComparison& comparison) {
  std::set<std::string> sources;
  for (const PublishedFigure& figure : comparison.figures) sources.insert(figure.source);
  return fmt::format(
      "These errors are against other people's measurements ({}), of kernels rewritten from their "
      "descriptions.",
      fmt::join(sources, "; "));
}

nlohmann::ordered_json published_json(const PublishedComparison& comparison) {
  nlohmann::ordered_json json{{"format_version", 1},
                              {"gpu", comparison.gpu},
                              {"against", caveat(comparison)},
                              {"tolerance", comparison.tolerance},
                              {"passed", comparison.passes()}};
  for (const PublishedComparison::Series& series : comparison.summaries()) {
    json["summaries"].push_back({{"series", series.name.empty() ? "all" : series.name},
                                 {"figures", series.figures},
                                 {"mean", series.mean},
                                 {"worst", series.worst}});
  }
  for (const PublishedFigure& figure : comparison.figures) {
    json["figures"].push_back({{"series", figure.series},
                               {"command", figure.command},
                               {"settings", figure.settings},
                               {"published", figure.published},
                               {"simulated", figure.simulated},
                               {"unit", figure.unit},
                               {"error", figure.error()},
                               {"sets_preset", figure.sets_preset},
                               {"source", figure.source}});
  }
  return json;
}

}  // namespace

std::string to_text(const PublishedComparison& comparison) {
  std::string text =
      fmt::format("The {} against other people's measurements\n\n{:12} {:32} {:>10} {:>10} {:8} {:>7}\n",
                  comparison.gpu, "series", "program", "published", "simulated", "", "error");
  for (const PublishedFigure& figure : comparison.figures) {
    const int digits = figure.unit == "cycles" ? 1 : 0;
    text += fmt::format("{:12} {:32} {:10.{}f} {:10.{}f} {:8} {:+6.1f}%{}\n", figure.series, figure.command,
                        figure.published, digits, figure.simulated, digits, figure.unit, 100 * figure.error(),
                        figure.sets_preset ? "  used for calibration, so not in the mean" : "");
  }
  text += fmt::format("\n{:20} {:>8} {:>8} {:>8}\n", "absolute error", "figures", "mean", "worst");
  for (const PublishedComparison::Series& series : comparison.summaries()) {
    text += fmt::format("{:20} {:8} {:7.1f}% {:7.1f}%\n", series.name.empty() ? "all" : "  " + series.name,
                        series.figures, 100 * series.mean, 100 * series.worst);
  }
  return printable(text + fmt::format("\n{}\n{}, with a tolerance of {:g}%\n", caveat(comparison),
                                      comparison.passes() ? "Passed" : "Failed", 100 * comparison.tolerance));
}

std::string to_json(const PublishedComparison& comparison) {
  return published_json(comparison).dump(1) + '\n';
}

std::string to_html(const PublishedComparison& comparison) {
  return report::page(fmt::format("warpsim against other people's measurements of the {}", comparison.gpu),
                      published_json(comparison), {web::validation::published_js});
}

}  // namespace warpsim::validation
