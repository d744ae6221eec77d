// The page of `warpsim run --html`.
"use strict";

if (data.runs.length > 1) {
  const [own, base] = data.runs;
  if (own.label === base.label) {
    [own.label, base.label] = own.gpu.name === base.gpu.name ? ["This run", "Baseline"] : [own.gpu.name, base.gpu.name];
  }
}
for (const { label, conditions } of data.runs) {
  if (conditions?.length) main.append(h("p", { class: "conditions" }, data.runs.length > 1 && h("b", label + ". "), conditions.join(" ")));
}
main.append(report(data.runs, data.runs.length > 1));
