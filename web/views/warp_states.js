// Why warps do not issue, and how busy the schedulers and pipes are.
"use strict";

function stallsView(subjects) {
  const perIssue = (stall) => ({ run, launch, metric }) =>
    launch.warp_cycles[run.stalls.findIndex(({ name }) => name === stall.name)] / metric("smsp__inst_executed.sum");
  const weight = (stall) => sum(subjects.map(perIssue(stall))) || 0;
  const all = subjects[0].run.stalls;
  const stalls = all.filter((stall) => weight(stall) >= sum(all.map(weight)) / 1000).sort((a, b) => weight(b) - weight(a));
  const chart = {
    title: "Warp cycles per issued instruction",
    caption: "The cycles are split by stall reason. A stall costs time only if no other warp can issue.",
    axis: { label: "Cycles per instruction" },
  };
  const bars = subjects.length > 1
    ? comparedBars(subjects, chart, stalls.map((stall) => [stall.name, perIssue(stall)]))
    : barChart({ ...chart, labels: stalls.map(({ name }) => name),
                 series: [{ values: stalls.map((stall) => perIssue(stall)(subjects[0])), colour: stalls.map(stallColour) }] });
  const share = (stall) => (subject) =>
    100 * perIssue(stall)(subject) / subject.metric("smsp__average_warp_latency_per_inst_issued.ratio");
  return columns(bars, table(
    ["Reason", "Warps are", ...subjects.map(({ label }) => ({ label: subjects.length > 1 ? label : "Share", show: format.percent }))],
    stalls.map((stall) => [h("span", { class: "unbroken" }, stallChip(stall), stall.name), stall.meaning, ...subjects.map(share(stall))])));
}

function pipesView(subjects) {
  const issuing = ({ metric }) => metric(activePercent("smsp__issue_active")) / 100;
  const slots = ({ run }) => run.gpu.max_warps / run.gpu.schedulers;
  const passedOver = ({ metric }) => metric("smsp__average_warps_issue_stalled_not_selected_per_issue_active.ratio");
  const warps = comparedBars(subjects, {
    title: "Warps of one scheduler", caption: "These are averages per cycle. A scheduler issues at most one instruction per cycle.",
    axis: { label: "Warps" },
  }, [
    ["Slots", slots],
    ["Allowed by occupancy", (subject) => slots(subject) * subject.metric("sm__maximum_warps_per_active_cycle_pct") / 100],
    ["Resident", ({ metric }) => metric("smsp__warps_active.avg.per_cycle_active")],
    ["Eligible", (subject) => issuing(subject) * (1 + passedOver(subject))],
    ["Issuing", issuing],
  ]);
  const pipes = [
    ["Issue slots", "smsp__issue_active"], ["FP32 and multiply", "sm__pipe_fma_cycles_active"],
    ["Integer", "sm__pipe_alu_cycles_active"], ["FP16", "sm__inst_executed_pipe_fp16"],
    ["FP64", "sm__pipe_fp64_cycles_active"], ["Special functions", "sm__inst_executed_pipe_xu"],
    ["Uniform", "sm__inst_executed_pipe_uniform"], ["Barriers and constants", "sm__inst_executed_pipe_adu"],
    ["Load/store", "sm__inst_executed_pipe_lsu"], ["Tensor Cores", "sm__pipe_tensor_cycles_active"],
    ["TMA", "sm__pipe_tma_cycles_active"],
  ].map(([label, name]) => [label, ({ metric }) => metric(activePercent(name))]);
  return columns(warps, comparedBars(subjects, {
    title: "Pipe utilisation", caption: "This is averaged over an SM's active cycles.", axis: { label: "Share of the peak", show: format.percent, max: 100 },
  }, pipes.filter(([, value]) => subjects.some((subject) => value(subject) >= 0.05))));
}
