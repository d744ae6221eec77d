// What every page is built from. Text reaches the document only as text nodes, never as markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const colours = {
  blue: "#0072b2", orange: "#e69f00", green: "#009e73", purple: "#cc79a7", sky: "#56b4e9",
  red: "#d55e00", yellow: "#f0e442", ink: "#1b1f24", grey: "#8a929b", faint: "#e3e6ea",
};
const palette = ["blue", "orange", "green", "purple", "sky", "red", "ink", "yellow"].map((name) => colours[name]);

// h("a", {href, onclick, style: {...}}, children...). The attributes may be left out, arrays of children are
// flattened, and children and attributes that are null, undefined or false are dropped.
function h(tag, ...rest) {
  return fill(document.createElement(tag), rest);
}

function svg(tag, ...rest) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), rest);
}

function fill(element, rest) {
  const present = (value) => value !== null && value !== undefined && value !== false;
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (!present(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value);
  }
  for (const child of rest.flat(Infinity)) if (present(child)) element.append(child);
  return element;
}

function section(title, ...children) {
  return h("section", h("h2", title), children);
}

// Figures or tables side by side, as many as fit.
function columns(...children) {
  return h("div", { class: "columns" }, children);
}

// A heading is a string for a column of text, or {label, show} for one of numbers, which `show` formats.
function table(headings, rows) {
  const cell = (value, at) =>
    headings[at].show
      ? h("td", { class: "number" }, value instanceof Node ? value : headings[at].show(value))
      : h("td", value);
  const heading = (column) => h("th", { scope: "col", class: column.show && "number" }, column.label ?? column);
  return h("div", { class: "scrolls" },
    h("table", h("thead", h("tr", headings.map(heading))), h("tbody", rows.map((row) => h("tr", row.map(cell))))));
}

const main = h("main");
{
  const { title, licence } = JSON.parse(document.getElementById("frame").textContent);
  document.title = title;
  document.body.append(
    h("header", h("h1", title)),
    main,
    h("footer", h("details", h("summary", "Made by warpsim. Charts by Chart.js, MIT licence."), h("pre", licence))));
}
