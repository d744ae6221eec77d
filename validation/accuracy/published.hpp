// The model against figures that other people published, for cards that were not measured here.
// validation/published/ holds the figures, and programs that do what their authors describe.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpsim::validation {

struct PublishedFigure {
  std::string gpu, series;
  std::string command;   // a program and its arguments
  std::string settings;  // for the model: the measured card's clocks, or a smaller L2 that fills sooner
  double published = 0;
  std::string unit;
  bool sets_preset = false;
  std::string source;
  double simulated = 0;

  double error() const { return simulated / published - 1; }
};

struct PublishedComparison {
  struct Series {
    std::string name;  // empty for all
    unsigned figures = 0;
    double mean = 0, worst = 0;
  };

  std::string gpu;
  double tolerance = 0;
  std::vector<PublishedFigure> figures;

  /// Of the figures that did not set the preset: each series, the worst first, and then all.
  std::vector<Series> summaries() const;
  bool passes() const { return summaries().back().mean <= tolerance; }
};

struct PublishedRequest {
  std::string gpu;
  std::vector<std::string> overrides, series;  // no series means all
  std::filesystem::path work;
  unsigned jobs = 1;
  double tolerance = 0;
};

std::vector<PublishedFigure> published_figures();
/// Throws InputError if there are no such figures.
PublishedComparison compare_with_published(const PublishedRequest& request);

std::string to_text(const PublishedComparison& comparison);
std::string to_json(const PublishedComparison& comparison);
std::string to_html(const PublishedComparison& comparison);

}  // namespace warpsim::validation
