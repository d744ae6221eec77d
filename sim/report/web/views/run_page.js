// The page of `warpsim run --html`.
"use strict";

if (data.runs.length > 1) {
  const [own, base] = data.runs;
  if (own.label === base.label) {
    [own.label, base.label] = own.gpu.name === base.gpu.name ? ["This run", "Baseline"] : [own.gpu.name, base.gpu.name];
  }
}
main.append(report(data.runs, data.runs.length > 1));
