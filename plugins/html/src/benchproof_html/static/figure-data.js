// A figure's data as a table. It has the figure's links too, which the keyboard reaches only here.

import { element } from "./dom.js";
import { panelOf } from "./plot.js";
import { spell, spellApart } from "./values.js";

const TEXT_KEYS = ["label", "series", "row", "column"];

function dataRow(item, keys) {
  const estimate = item.value === undefined ? "y" : "value";
  const [middle, low, high] = spellApart([item[estimate], item.low, item.high]);
  const spelt = { [estimate]: middle, low, high };
  return element("tr", {}, ...keys.map((key, index) => {
    const text = spelt[key] ?? spell(item[key]);
    const cell = element("td", {}, index === 0 && item.link ? element("a", { href: item.link }, text) : text);
    if (!TEXT_KEYS.includes(key)) {
      cell.className = "number";
      cell.dataset.value = [item[key] ?? ""].flat()[0];
    }
    return cell;
  }));
}

export function toggleData(figure, button) {
  const shown = figure.querySelector(".scroll");
  button.ariaPressed = !shown;
  if (shown) return shown.remove();
  const panel = panelOf(figure);
  const titles = {
    row: panel.row_axis || "row", column: panel.column_axis || "column", label: "label", series: "series",
    x: panel.x_axis, y: panel.y_axis, value: panel.axis, low: "low", high: "high", spread: "spread",
  };
  const keys = Object.keys(titles).filter((key) => panel.items.some((item) => (item[key] ?? "") !== ""));
  const heading = (key) => element("th", { scope: "col", className: TEXT_KEYS.includes(key) ? "" : "number" },
    element("button", {}, titles[key] || key));
  const table = element("table", { className: "sortable" },
    element("thead", {}, element("tr", {}, ...keys.map(heading))),
    element("tbody", {}, ...panel.items.map((item) => dataRow(item, keys))));
  figure.append(element("div", { className: "scroll", tabIndex: 0, role: "group", ariaLabel: `Data of ${panel.title}` }, table));
}
