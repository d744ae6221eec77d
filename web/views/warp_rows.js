// The recorded window, unpacked into the rows of the scheduler view.
"use strict";

const allLanes = 0xffffffff;

function unpackWarp(packed, stalls, instructions) {
  const byLetter = new Map(stalls.map((stall, at) => [stall.letter, at]));
  const runs = [...packed.states.matchAll(/(\D)(\d*)/g)].map(([, letter, cycles]) => [byLetter.get(letter), Number(cycles || 1)]);
  const states = new Uint8Array(sum(runs.map(([, cycles]) => cycles)));
  const warp = { ...packed, name: `block ${packed.block} warp ${packed.index}`, states, issues: [] };
  const unpack = (cycle, [pc, pipe, busy, queued = 0, active = allLanes, executed = active]) =>
    ({ cycle, instruction: instructions.get(pc), pipe, busy, queued, active, executed, warp });
  // These were issued before the window, and still hold a pipe.
  warp.earlier = packed.earlier.map(([cycle, fields]) => unpack(cycle, fields));
  let at = 0;
  for (const [state, cycles] of runs) {
    states.fill(state, at, at + cycles);
    for (let issued = 0; stalls[state].name === "selected" && issued < cycles; ++issued) {
      warp.issues.push(unpack(packed.first + at + issued, packed.issues[warp.issues.length]));
    }
    at += cycles;
  }
  warp.after = instructions.get(packed.next_pc);
  return warp;
}

// The position of the first of `issues` in this cycle or later.
function firstIssueFrom(issues, cycle) {
  let [low, high] = [0, issues.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (issues[middle].cycle < cycle) low = middle + 1;
    else high = middle;
  }
  return low;
}

const warpAt = (row, cycle) => row.warps.find(({ first, states }) => cycle >= first && cycle < first + states.length);

// For each scheduler with any warp: {number, issues, rows}. A row's `kind` says how it is drawn.
function schedulersOf(subject) {
  const { from, until, warps: packed } = subject.views.window;
  const warps = packed.map((warp) => unpackWarp(warp, subject.run.stalls, instructionsOf(subject)));
  const distinct = (values) => [...new Set(values)].sort((a, b) => a - b);
  return distinct(warps.map(({ scheduler }) => scheduler)).map((number) => {
    const own = warps.filter(({ scheduler }) => scheduler === number);
    const issues = own.flatMap((warp) => warp.issues).sort((a, b) => a.cycle - b.cycle);
    const slots = distinct(own.map(({ slot }) => slot)).map((slot) => ({
      kind: "warp", height: 18, warps: own.filter((warp) => warp.slot === slot),
    }));
    const inPipes = own.flatMap((warp) => warp.earlier).concat(issues);
    const pipes = distinct(inPipes.map(({ pipe }) => pipe)).filter((pipe) => subject.run.pipes[pipe]).map((pipe) => {
      const users = new Array(until - from);
      for (const issue of inPipes.filter((one) => one.pipe === pipe)) {
        const start = issue.cycle + issue.queued - from;
        users.fill(issue, Math.max(start, 0), start + issue.busy);
      }
      return { kind: "pipe", height: 15, label: `${subject.run.pipes[pipe]} pipe`, users };
    });
    return { number, issues, rows: [
      { kind: "ruler", height: 26, label: `Scheduler ${number}` }, ...slots,
      { kind: "opcodes", height: 50, label: "instruction", issues }, { kind: "lanes", height: 70, label: "lanes 0 to 31", issues }, ...pipes,
    ] };
  });
}

// The cycle to show first: the start if the SM's work is short, or else where the most instructions issue.
function busiestCycle({ issues }, from, until, span) {
  if (until - from <= 10 * span) return from;
  const totals = [0];
  for (const { active } of issues) totals.push(totals.at(-1) + (active === allLanes ? 1 : 1.5));
  const score = ({ cycle }) => totals[firstIssueFrom(issues, cycle + span)] - totals[firstIssueFrom(issues, cycle)];
  // The window's first part holds the kernel's prologue.
  const later = issues.slice(firstIssueFrom(issues, from + (until - from) / 3));
  return issues.length > 0 ? largestBy(later.length > 0 ? later : issues, score).cycle : from;
}
