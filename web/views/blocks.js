// Which block ran where and when: waves, tails and imbalance.
"use strict";

function describeBalance({ spans, tenths_of_warps: sms, bin_cycles: binCycles, end, note }) {
  const ends = sms.map((bins) => (note ? Math.min(end, binCycles * (bins.findLastIndex(Boolean) + 1)) : 0));
  for (const [sm, , start, length] of spans) ends[sm] = Math.max(ends[sm], start + length);
  const used = ends.filter(Boolean).sort((a, b) => a - b);
  const idle = 100 * (1 - sum(ends) / (end * sms.length));
  return `${used.length} of ${sms.length} SMs got blocks. The first of them finished in cycle ${format.count(used[0])} and the last in ` +
    `${format.count(end)}; an average SM has no blocks left for ${format.percent(idle)} of the launch. ` +
    (note && `${note} After them, grey shows how many warps an SM holds.`);
}

// `cycles` is the length of the time axis, which the subjects share.
function blocksView(subject, cycles) {
  const { blocks } = subject.views;
  const smCount = blocks.tenths_of_warps.length;
  const [left, right, top, bottom] = [64, 30, 4, 40];
  const slots = 1 + largest(blocks.spans.map(([, slot]) => slot));
  const turns = new Map();
  const spans = blocks.spans.map(([sm, slot, start, length], number) => {
    const key = sm * slots + slot;
    turns.set(key, (turns.get(key) ?? 0) + 1);
    return { number, sm, slot, start, length, turn: turns.get(key) };
  });
  const turnColours = [colours.blue, colours.orange, colours.sky, colours.purple];
  let [firstSm, shownSms] = [0, smCount];
  const rowHeight = () => clamp(Math.floor(540 / shownSms), 2, 60);
  const xOf = (cycle) => left + cycle / cycles * (canvas.clientWidth - left - right);
  const yOf = (sm) => top + (sm - firstSm) * rowHeight();
  const slotHeight = () => (rowHeight() - (rowHeight() > 8 ? 3 : 0.5)) / slots;
  const isShown = (sm) => sm >= firstSm && sm < firstSm + shownSms;

  const drawAxes = (pen) => {
    const floor = yOf(firstSm + shownSms);
    pen.font = sansFont(12);
    box(pen, "#f4f6f8", left, top, xOf(blocks.end) - left, floor - top);
    box(pen, colours.ink, left, floor, xOf(cycles) - left, 1);
    for (const cycle of roundValues(0, cycles, 80 * cycles / (xOf(cycles) - left))) {
      box(pen, colours.ink, xOf(cycle), floor, 1, 5);
      write(pen, format.count(cycle), xOf(cycle), floor + 14, "center");
    }
    write(pen, "Cycles since the launch started", xOf(cycles / 2), floor + 31, "center");
    for (const sm of roundValues(firstSm, firstSm + shownSms - 1, 20 / rowHeight())) {
      write(pen, `SM ${sm}`, left - 8, Math.max(7, yOf(sm + 0.5)), "right");
    }
  };
  // Where the list of blocks was cut, a grey band shows how full each SM is.
  const drawActivity = (pen) => {
    const most = largest(blocks.tenths_of_warps.flat());
    blocks.tenths_of_warps.forEach((bins, sm) => isShown(sm) && bins.forEach((tenths, bin) => {
      const [start, end] = [Math.max(bin * blocks.bin_cycles, spans.at(-1).start), Math.min((bin + 1) * blocks.bin_cycles, blocks.end)];
      if (start < end) box(pen, colours.grey, xOf(start), yOf(sm), xOf(end) - xOf(start) + 0.5, slotHeight() * slots * tenths / most);
    }));
  };
  const canvas = surface({ class: "blocks", "aria-label": "Blocks on SMs over time" }, () => top + shownSms * rowHeight() + bottom, (pen) => {
    drawAxes(pen);
    if (blocks.note) drawActivity(pen);
    for (const { number, sm, slot, start, length, turn } of spans.filter((span) => isShown(span.sm))) {
      const [x, y, width, height] = [xOf(start), yOf(sm) + slot * slotHeight(), xOf(length) - left, slotHeight()];
      const colour = turnColours[(turn - 1) % turnColours.length];
      box(pen, colour, x, y, Math.max(width - 0.5, 0.5), height > 3 ? height - 0.5 : height);
      if (height >= 13 && width > 40) write(pen, number, x + 4, y + height / 2, "left", inkOn(colour));
    }
  });

  const status = h("span", { class: "muted" });
  canvas.addEventListener("mousemove", ({ offsetX, offsetY }) => {
    const sm = firstSm + Math.floor((offsetY - top) / rowHeight());
    const under = spans.filter((span) => span.sm === sm && xOf(span.start) <= offsetX && offsetX <= xOf(span.start + span.length));
    const span = under.find(({ slot }) => slot === Math.floor((offsetY - yOf(sm)) / slotHeight())) ?? under[0];
    status.textContent = span
      ? `Block ${span.number} on SM ${sm}: cycles ${format.count(span.start)} to ${format.count(span.start + span.length)}` : "";
  });
  const groupSize = 12;
  const groups = Array.from({ length: Math.ceil(smCount / groupSize) }, (_, at) => at * groupSize);
  const onchange = ({ target }) => {
    [firstSm, shownSms] = target.value === "" ? [0, smCount] : [Number(target.value), Math.min(groupSize, smCount - target.value)];
    canvas.redraw();
  };
  return figure("Blocks on SMs over time", "The colour changes when a block takes the place of another, so each colour is a wave.",
    h("p", describeBalance(blocks)),
    h("div", { class: "controls" },
      smCount > groupSize && h("select", { onchange, "aria-label": "SMs" }, h("option", { value: "" }, "All SMs"),
        groups.map((first) => h("option", { value: first }, `SMs ${first} to ${Math.min(first + groupSize, smCount) - 1}`))),
      saveButton(canvas), status),
    canvas);
}

const longestLaunch = (subjects) => largest(subjects.map(({ views }) => views?.blocks.end ?? 0)) || 1;

function activityCharts(subjects) {
  const recorded = subjects.filter(({ views }) => views);
  const chart = (title, label, valueAt) => lineChart({
    title, height: 220, x: { label: "Cycle", show: format.short, min: 0, max: longestLaunch(subjects) }, y: { label },
    series: recorded.map(({ label: name, views: { blocks } }, at) => ({
      label: name, markers: false, dashed: at > 0,
      points: blocks.instructions.map((_, bin) => ({ x: (bin + 0.5) * blocks.bin_cycles, y: valueAt(blocks, bin) / blocks.tenths_of_warps.length })),
    })),
  });
  return recorded.length > 0 && columns(
    chart("Resident warps", "In an average SM", (blocks, bin) => sum(blocks.tenths_of_warps.map((bins) => bins[bin])) / 10),
    chart("Instructions per cycle", "In an average SM", (blocks, bin) => blocks.instructions[bin] / blocks.bin_cycles));
}
