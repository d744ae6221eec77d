// Source lines beside their SASS, with what each cost.
"use strict";

const countNames = ["executions", "lanes", "sectors", "excess", "conflicts"];

// By PC.
function instructionsOf({ views }) {
  views.instructions ??= new Map(views.code.rows.map(([pc, text, file, line, executions, lanes, sectors, excess, conflicts, stalls]) => [pc, {
    pc, text, file, line, executions, lanes, sectors, excess, conflicts, stalls,
    place: (pc * 16).toString(16).padStart(4, "0"), opcode: text.replace(/^@\S+\s+/, "").split(/[\s.]/)[0],
  }]));
  return views.instructions;
}

// The lines of all files, each with the sums of its instructions. The files that cost most come first.
function sourceLines(files, instructions, stallCount) {
  const byFile = files.map(() => new Map());
  const lineAt = (file, number) => {
    if (!byFile[file].has(number)) {
      byFile[file].set(number, {
        place: number, text: files[file].lines.get(number) ?? "", file, own: [], stalls: Array(stallCount).fill(0),
        ...Object.fromEntries(countNames.map((name) => [name, 0])),
      });
    }
    return byFile[file].get(number);
  };
  files.forEach(({ lines }, file) => lines.forEach((text, number) => lineAt(file, number)));
  for (const instruction of instructions.filter(({ line }) => line > 0)) {
    const line = (instruction.source = lineAt(instruction.file, instruction.line));
    line.own.push(instruction);
    for (const name of countNames) line[name] += instruction[name];
    instruction.stalls.forEach((cycles, at) => (line.stalls[at] += cycles));
  }
  const cost = (lines) => sum(lines.map(({ stalls }) => sum(stalls)));
  return byFile.map((lines) => [...lines.values()].sort((a, b) => a.place - b.place)).sort((a, b) => cost(b) - cost(a)).flat();
}

// A listing that shows at most a few hundred rows, around the one that is picked.
function listing(title, items, { stalls, total }, heading, onPick) {
  const mostRows = 400;
  const longest = largest(items.map((item) => sum(item.stalls))) || 1;
  const body = h("tbody");
  let [first, current, rows] = [0, 0, new Map()];

  const count = (value) => h("td", { class: "number", title: format.count(value) }, value ? format.short(value) : "");
  const bar = (item) => item.stalls.map((cycles, at) => cycles >= longest / 200 &&
    h("i", { title: stalls[at].name, style: { width: `${100 * cycles / longest}%`, background: stallColour(stalls[at]) } }));
  const row = (item) => h("tr", { onclick: () => onPick(item) },
    h("td", { class: "number muted" }, item.place), h("td", { class: "text" }, item.text),
    count(item.executions),
    h("td", { class: "number" }, item.executions ? format.percent(100 * sum(item.stalls) / total) : ""),
    h("td", h("div", { class: "bar" }, bar(item))),
    h("td", { class: "number" }, item.executions ? format.number(item.lanes / item.executions) : ""),
    count(item.excess), count(item.conflicts));
  const more = (at, words) => at >= 0 && at < items.length &&
    h("tr", { class: "more", onclick: () => onPick(items[at]) }, h("td", { colspan: 8 }, words));
  const showAround = (at) => {
    first = clamp(at - mostRows / 2, 0, Math.max(0, items.length - mostRows));
    rows = new Map(items.slice(first, first + mostRows).map((item) => [item, row(item)]));
    const withHeading = ([item, element], index) => {
      const words = heading(item, index > 0 ? items[first + index - 1] : null);
      return [words && h("tr", { class: "heading" }, h("td", { colspan: 8 }, words)), element];
    };
    body.replaceChildren();
    fill(body, [more(first - 1, "Show earlier rows"), [...rows].map(withHeading), more(first + mostRows, "Show later rows")]);
  };

  const onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20 }[event.key];
    if (!step) return;
    event.preventDefault();
    onPick(items[clamp(current + step, 0, items.length - 1)]);
  };
  const titles = [["", 1], [title, 1], ["Executed", 1], ["Warp cycles", 2], ["Active lanes", 1], ["Excess sectors", 1], ["Bank conflicts", 1]];
  const widths = ["42px", "auto", "66px", "48px", "64px", "46px", "54px", "62px"];
  const element = h("div", { class: "listing", tabindex: 0, "aria-label": title, onkeydown }, h("table",
    h("colgroup", widths.map((width) => h("col", { style: { width } }))),
    h("thead", h("tr", titles.map(([words, colspan], at) => h("th", { colspan, class: at > 1 && colspan === 1 && "number" }, words)))), body));
  element.pick = (item, related) => {
    if (item) current = items.indexOf(item);
    if (!rows.has(items[current])) showAround(current);
    for (const [other, shown] of rows) shown.className = other === item ? "picked" : related.includes(other) ? "related" : "";
    const top = rows.get(items[current]).offsetTop - element.scrollTop;
    if (top < 50 || top > element.clientHeight - 30) element.scrollTop += top - element.clientHeight / 2;
  };
  return element;
}

function sourceView(subject) {
  const { stalls } = subject.run;
  const instructions = [...instructionsOf(subject).values()];
  if (instructions.length === 0) return h("p", { class: "muted" }, "The kernel ran no instruction.");
  const files = subject.views.code.files.map(({ name, lines }) => ({ name, lines: new Map(lines) }));
  const lines = sourceLines(files, instructions, stalls.length);
  const costs = { stalls, total: sum(subject.launch.warp_cycles) };
  const costliest = (items) => largestBy(items, (item) => sum(item.stalls));
  const status = h("div", { class: "status", "aria-live": "polite" });

  const describe = (item) => {
    const cycles = sum(item.stalls);
    const reasons = stalls.map((stall, at) => [stall, item.stalls[at]]).filter(([, part]) => part > cycles / 20).sort((a, b) => b[1] - a[1]);
    const line = item.own ? item : item.source;
    const place = h("span", { class: "muted" }, line && `${files[line.file].name}:${line.place}  `);
    status.replaceChildren(place, h("code", item.text.trim()), h("div", !item.executions ? "No warp ran it." : [
      `${format.count(item.executions)} warp instructions, ${format.percent(100 * cycles / costs.total)} of all warp cycles: `,
      reasons.map(([stall, part]) => `${Math.round(100 * part / cycles)}% ${stall.meaning}`).join("; "), ". ",
      item.sectors > 0 && `${format.count(item.sectors)} sectors, of which ${format.count(item.excess)} would be saved by perfect coalescing.`,
    ]));
  };
  const pick = (line, instruction, described) => {
    source?.pick(line, []);
    sass.pick(instruction, line?.own ?? []);
    describe(described);
  };
  const fileHeading = (line, before) => {
    const { name, lines: found } = files[line.file];
    if (before?.file === line.file) return before.place + 1 < line.place && "⋯";
    return found.size > 0 ? name : `${name} was not found; --source names a folder to look in`;
  };
  const source = lines.length > 0
    ? listing("Source", lines, costs, fileHeading, (line) => pick(line, line.own.length > 0 ? costliest(line.own) : null, line))
    : null;
  const sass = listing("SASS", instructions, costs, () => null, (instruction) => pick(instruction.source, instruction, instruction));
  const hottest = costliest(instructions);
  queueMicrotask(() => pick(hottest.source, hottest, hottest));
  return h("div", { class: "source" },
    h("p", { class: "muted" }, "A stall is charged to the instruction that is waiting to issue, so a slow load shows at the first use of its result. ",
      source ? "Pick a row with a click or the arrow keys." : "The trace has no source lines; compile with -lineinfo for them."),
    h("div", { class: "listings" }, source, sass), status,
    stallLegend(stalls.filter((stall, at) => subject.launch.warp_cycles[at] >= costs.total / 200)));
}
