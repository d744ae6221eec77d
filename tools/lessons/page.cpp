#include "sim/report/page.hpp"

#include <nlohmann/json.hpp>

#include "sim/views/html.hpp"
#include "tools/lessons/present.hpp"
#include "web/lessons.hpp"

namespace warpsim::lessons {
namespace {

using Json = nlohmann::ordered_json;

// Adds the part's runs to `runs`, and refers to them by position.
Json part_data(const PartOutcome& outcome, Json& runs) {
  const Part& part = *outcome.part;
  const Figure& compared = *part.figures.front();
  const auto number = [&](const metrics::Metrics& metrics) {
    const auto value = compared.value(metrics);
    return value ? Json(*value) : Json();
  };
  Json headings, variants, picture;
  for (const Figure* figure : part.figures) headings.push_back(figure->heading(part.unit));
  for (const VariantOutcome& variant : outcome.variants) {
    Json cells;
    for (const Figure* figure : part.figures) cells.push_back(figure->text(variant.simulated));
    variants.push_back({{"run", runs.size()},
                        {"cells", cells},
                        {"simulated", number(variant.simulated)},
                        {"measured", number(variant.measured)},
                        {"measured_cell", compared.text(variant.measured)}});
    runs.push_back(views::run_data(variant.run()));
  }
  if (part.picture)
    picture = {
        {"view", part.picture->view}, {"variants", part.picture->variants}, {"cycles", part.picture->cycles}};
  return {{"title", part.title},
          {"code", part.code},
          {"headings", headings},
          {"format", format_name(compared.format)},
          {"variants", variants},
          {"picture", picture},
          {"hardware", outcome.hardware_note()},
          {"explanation", outcome.explanation()}};
}

}  // namespace

std::string lesson_page(const Lesson& lesson, std::span<const PartOutcome> outcomes) {
  Json parts, runs = Json::array();
  for (const PartOutcome& outcome : outcomes) parts.push_back(part_data(outcome, runs));
  Json data{{"format_version", views::kPageFormatVersion},
            {"question", lesson.question},
            {"parts", parts},
            {"next", lesson.next}};
  data["runs"] = std::move(runs);
  std::vector<report::WebFile> files = views::view_files();
  files.push_back(web::lessons::lesson_page_js);
  return report::page(lesson.title, data, files);
}

}  // namespace warpsim::lessons
