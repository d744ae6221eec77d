// The page of `warpsim lesson --html`.
"use strict";

// Words between backticks are code.
const prose = (text) => text.split("`").map((words, at) => (at % 2 ? h("code", words) : words));
const paragraphs = (text) => text.split("\n").filter(Boolean).map((paragraph) => h("p", prose(paragraph)));

function stallShares(subjects) {
  const share = (at) => ({ launch }) => 100 * launch.warp_cycles[at] / sum(launch.warp_cycles);
  const series = subjects[0].run.stalls.map((stall, at) => ({ label: stall.meaning, colour: stallColour(stall), values: subjects.map(share(at)) }));
  return barChart({
    title: "How warps spend their time", stacked: true, labels: subjects.map(({ label }) => label),
    axis: { show: format.percent, max: 100 }, series: series.filter(({ values }) => largest(values) >= 0.5),
  });
}

const schedulers = (subjects, cell) => forEach(subjects, (subject) => schedulerView(subject, { cycle: subject.views.window.from, cell }));

// In the order of lessons::Picture::View.
const lessonPictures = [
  (subjects, cycles) => schedulers(subjects, SchedulerView.cellWidths.findLast((cell) => cell <= Math.min(12, 1000 / cycles))),
  (subjects) => schedulers(subjects, 20),
  (subjects) => forEach(subjects, (subject) => blocksView(subject, longestLaunch(subjects))),
  stallShares,
  (subjects) => forEach(subjects, ({ run }) => scheduleView(run, largest(subjects.map((other) => other.run.program_nanoseconds))), false),
];

function lessonPart({ title, code, headings, format: formatName, variants, picture, hardware, explanation }) {
  const subjects = variants.map(({ run }) => ({ ...subjectsOf(data.runs[run])[0], label: data.runs[run].label }));
  const isMeasured = variants.some(({ measured }) => measured !== null);
  const series = (label, key) => ({ label, values: variants.map((variant) => variant[key]) });
  const bars = barChart({
    title: headings[0], caption: prose(hardware), labels: subjects.map(({ label }) => label),
    axis: { show: format[formatName] },
    series: [series("Simulated", "simulated"), ...(isMeasured ? [series("Measured", "measured")] : [])],
  });
  const withMeasured = (cells, measured) => (isMeasured ? [cells[0], measured, ...cells.slice(1)] : cells);
  const numbers = table(
    ["", ...withMeasured(headings, "Measured").map((label) => ({ label, show: (text) => text }))],
    variants.map(({ cells, measured_cell: measured }, at) => [subjects[at].label, ...withMeasured(cells, measured)]));
  return section(title,
    columns(h("div", code && h("pre", { class: "code" }, code), numbers), bars),
    paragraphs(explanation),
    picture && lessonPictures[picture.view](picture.variants.map((at) => subjects[at]), picture.cycles));
}

const everyView = h("details", h("summary", "Every view of every variant, alone or two side by side"));
everyView.addEventListener("toggle", () => everyView.append(report(data.runs, false)), { once: true });
fill(main, [
  h("p", { class: "finding" }, prose(data.question)),
  data.parts.map(lessonPart),
  section("Try next", h("ul", data.next.map((idea) => h("li", h("p", prose(idea))))), everyView),
]);
