// A launch's arithmetic against the roofs that DRAM and the pipes put over it.
"use strict";

function rooflineView(subjects) {
  const dramBytes = ({ metric }) => metric("dram__bytes_read.sum") + metric("dram__bytes_write.sum");
  const points = subjects.filter((subject) => subject.views && dramBytes(subject) > 0).flatMap((subject) =>
    subject.views.arithmetic.filter(({ operations }) => operations > 0).map(({ kind, operations, peak }) => ({
      kind, peak, bandwidth: subject.run.gpu.dram_bandwidth,
      x: operations / dramBytes(subject), y: 1e9 * operations / subject.metric("gpu__time_duration.sum"),
      note: subjects.length > 1 ? `${kind}: ${subject.label}` : kind,
    })));
  if (points.length === 0) {
    return forEach(subjects, () => h("p", { class: "muted" }, "With no traffic to DRAM, the launch has no place on a roofline."));
  }
  const decade = (round, values) => 10 ** round(Math.log10(round === Math.floor ? Math.min(...values) / 2 : Math.max(...values) * 1.5));
  const across = points.flatMap(({ x, peak, bandwidth }) => [x, peak / bandwidth]);
  const x = { label: "Operations per byte of DRAM traffic", log: 10, show: format.short,
              min: decade(Math.floor, across), max: decade(Math.ceil, across) };
  const y = { label: "Operations per second", log: 10, show: format.short,
              min: decade(Math.floor, points.flatMap((point) => [point.y, 2 * x.min * point.bandwidth])),
              max: 2 * largest(points.map(({ peak }) => peak)) };
  const roofs = points.map(({ kind, peak, bandwidth }, at) => ({
    colour: palette[at % palette.length], markers: false, dashed: at > 0,
    points: [x.min, peak / bandwidth, x.max].map((value) => ({ x: value, y: Math.min(peak, value * bandwidth), note: `Roof of ${kind}` })),
  }));
  const marks = points.map((point, at) => ({
    label: point.note, colour: palette[at % palette.length], points: [point], line: false, radius: 7,
  }));
  const verdict = ({ note, x: intensity, y: rate, peak, bandwidth }) => h("p", h("b", note + ". "),
    `${format.short(rate)} operations per second at ${format.number(intensity)} per byte are `,
    `${format.percent(100 * rate / Math.min(peak, intensity * bandwidth))} of the roof. At that intensity the roof is `,
    intensity * bandwidth < peak ? `set by DRAM's ${format.bytes(bandwidth)}/s.` : `the pipe's peak of ${format.short(peak)}.`);
  return columns(
    lineChart({ title: "Arithmetic against DRAM traffic", caption: "A multiply-add is two operations.", height: 340, x, y, series: [...marks, ...roofs] }),
    h("div", points.map(verdict), h("p", { class: "muted" },
      "Under the slope, a kernel gains by moving fewer bytes; under the flat roof, by doing less arithmetic. ",
      "A kernel far below both has another bottleneck, which the summary names.")));
}
