// The page of `warpsim validate --published --html`. `data` is what its --json writes.
"use strict";

const tests = data.figures.filter((figure) => !figure.sets_preset);
const share = (value) => format.percent(100 * value);

main.append(
  section("Figures that were not used for calibration",
    h("p", { class: "finding" }, data.against),
    table(["Series", { label: "Figures", show: format.count }, { label: "Mean error", show: share }, { label: "Worst", show: share }],
      data.summaries.map(({ series, figures, mean, worst }) => [series, figures, mean, worst])),
    barChart({
      title: "Error against other people's measurements", labels: tests.map(({ command }) => command),
      axis: { label: "Simulated over published", show: format.change },
      series: [{ values: tests.map(({ error }) => 100 * error) }],
    })),
  section("Every figure", table(
    ["Program", { label: "Published", show: format.number }, { label: "Simulated", show: format.number }, "Unit",
      { label: "Error", show: format.change }, "Role", "Source"],
    data.figures.map((figure) => [figure.command, figure.published, figure.simulated, figure.unit, 100 * figure.error,
      figure.sets_preset ? "calibration" : "test", figure.source]))));
