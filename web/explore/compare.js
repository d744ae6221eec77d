"use strict";

const sideColumns = (show) => [{ label: "A", show }, { label: "B", show }];

function pairChart(title, caption, rows) {
  return barChart({
    title, caption, labels: rows.map((row) => row.label ?? row.name), axis: { label: "Time", show: format.nanoseconds },
    series: [{ label: "A", values: rows.map((row) => row.a) }, { label: "B", values: rows.map((row) => row.b) }],
  });
}

function gapViews() {
  const longer = Math.max(...[data.a, data.b].map((side) => side.metrics["gpu__time_duration.sum"]));
  const causes = data.nanoseconds_by_cause.filter(({ a, b }) => Math.max(a, b) >= 0.01 * longer);
  return section("Where the time goes", columns(
    pairChart("Time by cause", "Each side's time is split in proportion to its warps' stall cycles. The largest difference is first.", causes),
    h("div",
      table(["Cause", "Warps are", { label: "B − A", show: format.nanoseconds }],
        causes.map(({ name, meaning, a, b }) => [h("code", { style: { whiteSpace: "nowrap" } }, name), meaning, Math.round(b - a) || 0])),
      data.factors.length > 0 && [
        h("h3", "The factors of the speed-up, without launch overhead"),
        table(["", ...sideColumns(format.number), { label: "Speed-up", show: times }],
          data.factors.map(({ name, a, b, speed_up }) => [name, a, b, speed_up]))])));
}

function metricRow({ label, name, format: kind }) {
  const [a, b] = [data.a.metrics[name], data.b.metrics[name]];
  return [h("span", { title: name }, label), format[kind](a), format[kind](b), 100 * (b / a - 1)];
}

main.append(h("div",
  data.conditions.map((sentence) => h("p", { class: "conditions" }, sentence)),
  h("p", { class: "finding" }, data.finding),
  table(["", "What ran", ""], [["A", data.a], ["B", data.b]].map(([letter, side]) =>
    [h("b", letter), `${side.label}, ${side.launched}`, [side.limiter, ...side.advice].join(" ")])),
  noteList(data.notes),
  data.settings.length > 0 && section("The configs", columns(
    table(["Key", "A", "B"], data.settings.map(({ key, a, b }) => [h("code", key), a, b])),
    data.steps.length > 0 && h("div", gainChart("A with only one of B's changes", data.steps)))),
  gapViews(),
  section("Metrics", columns(
    table(["", ...sideColumns(String), { label: "Change", show: format.change }], data.key_metrics.map(metricRow)),
    data.kernels.length > 1 && pairChart("Time by kernel", "The largest difference is first.", data.kernels.slice(0, 20))))));
