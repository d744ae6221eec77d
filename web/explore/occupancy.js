"use strict";

function occupancyCurve(kernel, need, label, axis = {}) {
  return lineChart({
    title: label, height: 240, x: { label, min: 0, max: kernel.curves[need].at(-1)[0], ...axis },
    y: { label: "Occupancy", show: format.percent, max: 100 },
    series: [
      { points: kernel.curves[need].map(([x, y]) => ({ x, y })), markers: false, stepped: "after" },
      { label: "As it is", points: [{ x: kernel[need], y: kernel.occupancy_percent }], line: false, radius: 6, colour: colours.red },
    ],
  });
}

function occupancyViews(kernel) {
  const [first, ...rest] = kernel.findings;
  // Before Hopper, barriers allow hundreds of blocks, which would dwarf the rest.
  const allowed = kernel.blocks_allowed_by;
  const limits = Object.entries(allowed).filter(([name, blocks]) => name !== "barriers" || blocks <= allowed["block slots"]);
  return [
    kernel.name && h("h3", kernel.name),
    h("p", { class: "finding" }, first), h("p", kernel.description), rest.map((sentence) => h("p", sentence)),
    barChart({
      title: "Blocks that each resource allows in an SM", labels: limits.map(([name]) => name), axis: { show: format.count },
      series: [{ values: limits.map(([, blocks]) => blocks),
                 colour: limits.map(([name]) => (kernel.limiters.includes(name) ? colours.red : colours.grey)) }],
    }),
    section("Occupancy if one requirement changed", columns(
      occupancyCurve(kernel, "threads", "Threads per block", { ticks: [0, 256, 512, 768, 1024], show: format.count }),
      occupancyCurve(kernel, "registers", "Registers per thread", { ticks: [0, 32, 64, 96, 128, 192, 255] }),
      occupancyCurve(kernel, "shared_bytes", "Shared memory per block", { show: format.bytes }))),
  ];
}

{
  const view = h("div");
  const show = (at) => refill(view, occupancyViews(data.kernels[at]));
  const names = data.kernels.map(({ name, grid, threads }) => `${grid} × ${threads}: ${name}`);
  if (names.length > 1) main.append(h("div", { class: "controls" }, menu("Kernel", names, 0, show)));
  main.append(view);
  show(0);
}
