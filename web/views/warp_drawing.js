// Paints the scheduler view. A frame is {stalls, from, until, first, last, cell, x}: the window, the cycles in
// sight, their width, and where each begins.
"use strict";

function visibleIssues(issues, { first, last }) {
  return issues.slice(firstIssueFrom(issues, first), firstIssueFrom(issues, last + 1));
}

const rowPainters = {
  ruler(pen, row, y, { first, last, cell, x }) {
    pen.font = sansFont(11);
    for (const cycle of roundValues(first, last, 56 / cell)) {
      box(pen, colours.grey, x(cycle), y + 10, 1, row.height - 10);
      write(pen, format.count(cycle), x(cycle) + 3, y + 16, "left", "#56606b");
    }
  },

  warp(pen, row, y, frame) {
    const { stalls, first, last, cell, x } = frame;
    const gap = cell >= 7 ? 1 : 0;
    for (const warp of row.warps) {
      const end = Math.min(last + 1, warp.first + warp.states.length);
      for (let cycle = Math.max(first, warp.first), next; cycle < end; cycle = next) {
        const state = warp.states[cycle - warp.first];
        for (next = cycle + 1; !gap && next < end && warp.states[next - warp.first] === state; ) ++next;
        const colour = stallColour(stalls[state]);
        box(pen, colour, x(cycle), y + 1, (next - cycle) * cell - gap, row.height - 2);
        if (cell < 11 || (cell >= 34 && stalls[state].name === "selected")) continue;
        pen.font = monoFont(10);
        write(pen, stalls[state].letter, x(cycle) + (cell - gap) / 2, y + row.height / 2 + 0.5, "center", inkOn(colour));
      }
      if (cell < 34) continue;
      for (const { cycle, instruction } of visibleIssues(warp.issues, frame)) {
        pen.font = monoFont(10);
        write(pen, instruction.opcode.slice(0, Math.floor(cell / 6.2)), x(cycle) + cell / 2, y + row.height / 2 + 0.5, "center", "white");
      }
    }
  },

  opcodes(pen, row, y, frame) {
    if (frame.cell < 10) return;
    pen.font = monoFont(10);
    for (const { cycle, instruction } of visibleIssues(row.issues, frame)) {
      writeUpright(pen, instruction.opcode.slice(0, 7), frame.x(cycle) + frame.cell / 2, y + 4);
    }
  },

  lanes(pen, row, y, frame) {
    const width = frame.cell >= 7 ? frame.cell - 1 : frame.cell;
    for (const issue of visibleIssues(row.issues, frame)) paintLanes(pen, issue, frame.x(issue.cycle), y + 2, width, 2, frame.cell >= 7 ? 0.5 : 0);
  },

  pipe(pen, row, y, { from, first, last, cell, x }) {
    box(pen, "#f4f6f8", x(first), y + 2, (last + 1 - first) * cell, row.height - 4);
    for (let cycle = first, next; cycle <= last; cycle = next) {
      const user = row.users[cycle - from];
      for (next = cycle + 1; next <= last && row.users[next - from] === user; ) ++next;
      if (user) box(pen, "#6d7681", x(cycle), y + 2, (next - cycle) * cell - (cell >= 7 ? 1 : 0), row.height - 4);
    }
  },
};

// A column with lane 0 at the top.
function paintLanes(pen, issue, x, y, width, pitch, gap) {
  if (issue.executed === allLanes && gap === 0) return box(pen, laneColours.works, x, y, width, 32 * pitch);
  for (let lane = 0; lane < 32; ++lane) box(pen, laneColour(issue, lane), x, y + lane * pitch, width, pitch - gap);
}

function outline(pen, x, y, width, height) {
  pen.strokeStyle = colours.red;
  pen.lineWidth = 2;
  pen.strokeRect(x, y, width, height);
}

// The whole window: how many issue slots are used, and which part is in sight.
function paintOverview(pen, width, height, issues, { from, until, first, last }) {
  const bins = new Array(Math.min(Math.floor(width / 2), until - from)).fill(0);
  for (const { cycle } of issues) ++bins[Math.floor((cycle - from) / (until - from) * bins.length)];
  const [most, scale] = [largest(bins) || 1, width / (until - from)];
  box(pen, "#f4f6f8", 0, 0, width, height);
  bins.forEach((count, at) => box(pen, colours.grey, at * width / bins.length, height, width / bins.length + 0.2, -height * count / most));
  outline(pen, (first - from) * scale, 1, Math.max(2, (last + 1 - first) * scale), height - 2);
}

// One warp's instructions side by side, with the waits left out: lanes diverge at a branch, and reconverge.
function paintPath(pen, width, warp, cycle) {
  const [left, cell, pitch] = [56, 14, 4];
  const count = Math.floor((width - left) / cell);
  const current = firstIssueFrom(warp.issues, cycle);
  const first = clamp(current - (count >> 2), 0, Math.max(0, warp.issues.length - count));
  pen.font = sansFont(11);
  for (const lane of [0, 8, 16, 24, 31]) write(pen, `lane ${lane}`, left - 8, 6 + (lane + 0.5) * pitch, "right");
  pen.font = monoFont(10);
  warp.issues.slice(first, first + count).forEach((issue, at) => {
    paintLanes(pen, issue, left + at * cell, 6, cell - 1, pitch, 0.75);
    writeUpright(pen, issue.instruction.opcode.slice(0, 8), left + (at + 0.5) * cell, 32 * pitch + 11);
  });
  if (current < warp.issues.length) outline(pen, left + (current - first) * cell - 1, 4, cell + 1, 32 * pitch + 3);
}

// A mask in a line of text, with lane 0 on the left.
function laneStrip(issue) {
  return h("span", { class: "lanes", role: "img", "aria-label": `${laneCount(issue.executed)} lanes work` },
    Array.from({ length: 32 }, (_, lane) => h("i", { style: { background: laneColour(issue, lane) } })));
}
