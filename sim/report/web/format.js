// Numbers as text. Each takes null for "not modelled".
"use strict";

const format = (() => {
  const digits = (value, most) => value.toLocaleString("en-US", { maximumSignificantDigits: most });
  const scaled = (value, units) => {
    let at = 0;
    while (Math.abs(value) >= 999.5 && at + 1 < units.length) [value, at] = [value / 1000, at + 1];
    return digits(value, 3) + units[at];
  };
  const known = (show) => (value) => (Number.isFinite(value) ? show(value) : "–");
  const count = (value) => Math.round(value).toLocaleString("en-US");
  return {
    count: known(count),
    number: known((value) => (Math.abs(value) >= 100 ? count(value) : digits(value, 3))),
    short: known((value) => scaled(value, ["", "k", "M", "G", "T"])),
    percent: known((value) => value.toFixed(1) + "%"),
    change: known((percent) => (percent < 0 ? "−" : "+") + Math.abs(percent).toFixed(1) + "%"),
    bytes: known((value) => scaled(value, [" B", " kB", " MB", " GB", " TB"])),
    nanoseconds: known((value) => scaled(value, [" ns", " µs", " ms", " s"])),
  };
})();
