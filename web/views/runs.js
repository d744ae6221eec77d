// A subject is one launch of one run. Every view takes one subject, or two to compare.
"use strict";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
const largestBy = (items, measure) => items.reduce((best, item) => (measure(item) > measure(best) ? item : best));
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const shortName = (kernel) => kernel.replace(/^void /, "").replace(/\([^()]*\)$/, "");

function subjectsOf(run) {
  return run.launches.map((launch) => ({
    run, launch, views: launch.views,
    label: run.launches.length > 1 ? `${run.label}, launch ${launch.number}` : run.label,
    metric: (name) => launch.metrics[run.metric_names.indexOf(name)] ?? null,
  }));
}

// Related reasons share a hue: blue is memory, orange a busy pipe, purple other warps, yellow the instruction stream.
const stallColours = {
  selected: colours.ink, not_selected: colours.green, wait: "#d9dde2",
  long_scoreboard: colours.blue, lg_throttle: "#004a75", tex_throttle: "#3d7f9e", short_scoreboard: colours.sky, mio_throttle: "#b3ddf5",
  math_pipe_throttle: colours.orange, dispatch_stall: "#f7d9a0", gmma: colours.red,
  barrier: colours.purple, membar: "#e8c2d7",
  branch_resolving: colours.yellow, no_instruction: "#f9f4b8", imc_miss: "#b5ab2a",
  drain: colours.grey, sleeping: "#5d656e",
};
const stallColour = (stall) => stallColours[stall.name] ?? colours.grey;

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue < 130 ? "white" : colours.ink;
}

function stallChip(stall) {
  const colour = stallColour(stall);
  return h("span", { class: "chip", style: { background: colour, color: inkOn(colour) }, "aria-hidden": "true" }, stall.letter);
}

function stallLegend(stalls) {
  return h("ul", { class: "legend" }, stalls.map((stall) => h("li", { title: stall.name }, stallChip(stall), stall.meaning)));
}

// The same view of each subject, under its name if there are several. `view` may need the recording.
function forEach(subjects, view, needsRecording = true) {
  const absent = ({ launch }) =>
    h("p", { class: "muted" }, `The page has no room for this view of launch ${launch.number}. Run again with --kernel ${launch.number}.`);
  return subjects.map((subject) =>
    h("div", subjects.length > 1 && h("h3", subject.label), subject.views || !needsRecording ? view(subject) : absent(subject)));
}

// Bars for named values, with a series for each subject.
function comparedBars(subjects, chart, rows) {
  return barChart({
    ...chart,
    labels: rows.map(([label]) => label),
    series: subjects.map((subject) => ({
      label: subjects.length > 1 ? subject.label : undefined, values: rows.map(([, value]) => value(subject)),
    })),
  });
}
