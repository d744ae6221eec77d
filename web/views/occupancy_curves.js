// How many warps an SM holds, and how that would change with the launch.
"use strict";

function occupancyView(subjects) {
  const describe = ({ run, launch, metric }) => {
    const warps = (name) => format.number(metric(name) * run.gpu.max_warps / 100);
    const limit = (name) => metric(`launch__occupancy_limit_${name}`);
    return h("p", h("b", `An SM can hold ${warps("sm__maximum_warps_per_active_cycle_pct")} warps of this launch, of ${run.gpu.max_warps}, `,
      `limited by ${launch.occupancy_limiter}. `), `It held ${warps(activePercent("sm__warps_active"))} on average. `,
      `Its registers allow ${limit("registers")} blocks, shared memory ${limit("shared_mem")}, warp slots ${limit("warps")} `,
      `and block slots ${limit("blocks")}.`);
  };
  const recorded = subjects.filter(({ views }) => views);
  const most = largest(subjects.map(({ run }) => run.gpu.max_warps));
  const curve = (key, title, label, scale, ticks) => lineChart({
    title, height: 240,
    x: { label, min: 0, ticks, max: ticks?.at(-1) },
    y: { label: "Warps per SM", max: most, ticks: [0, 1, 2, 3, 4].map((quarter) => quarter * most / 4) },
    series: recorded.flatMap(({ views, label: name }, at) => {
      const { own, points } = views.occupancy[key];
      const placed = (list) => list.map(([value, warps]) => ({ x: value / scale, y: warps }));
      return [
        { label: recorded.length > 1 ? name : "This launch", colour: palette[at], line: false, radius: 6,
          points: placed(points.filter(([value]) => value === own)) },
        { colour: palette[at], markers: false, stepped: "after", dashed: at > 0, points: placed(points) },
      ];
    }),
  });
  return [columns(forEach(subjects, describe, false)), recorded.length > 0 && columns(
    curve("threads", "By block size", "Threads per block", 1, [0, 256, 512, 768, 1024]),
    curve("registers", "By registers", "Registers per thread", 1, [0, 32, 64, 96, 128, 160, 192, 224, 256]),
    curve("shared", "By shared memory", "KiB per block", 1024))];
}
