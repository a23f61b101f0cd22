// A heat map on the page. It is a table, so that it can be read at any width and by keyboard.

import { element } from "./dom.js";
import { widthOf } from "./labels.js";
import { shading } from "./shading.js";

const CELL_PADDING = 12;

/** Turn the map on its side if only that fits, and then stand its headings up if they do not. */
function arrange(panel, shades, width) {
  const cell = Math.max(24, ...shades.cells.map(({ value }) => widthOf(shades.text(value)) + CELL_PADDING));
  const longestWord = (labels) => Math.max(...labels.flatMap((label) => label.split(" ")).map(widthOf));
  const spare = ({ down, across }) => width - longestWord(down) - CELL_PADDING - across.length * cell;
  const asGiven = { down: shades.rows, across: shades.columns, titles: [panel.row_axis, panel.column_axis] };
  const turned = { down: shades.columns, across: shades.rows, titles: asGiven.titles.toReversed(), turned: true };
  const chosen = spare(asGiven) < 0 && spare(turned) >= 0 ? turned : asGiven;
  const room = cell + Math.max(0, spare(chosen)) / chosen.across.length;
  return { ...chosen, standing: longestWord(chosen.across) + 6 > room };
}

function shadedCell(cell, panel, shades) {
  if (cell?.value == null) return element("td");
  const text = shades.text(cell.value);
  const title = [`${cell.row}, ${cell.column}: ${panel.axis} ${text}`, cell.label].filter(Boolean).join("; ");
  const made = element("td", { title }, cell.link ? element("a", { href: cell.link, ariaLabel: title }, text) : text);
  Object.assign(made.style, { background: shades.fill(cell.value), color: shades.ink(cell.value) });
  return made;
}

export function heatTable(panel, theme, width) {
  const shades = shading(panel, theme);
  const { down, across, titles, turned, standing } = arrange(panel, shades, width);
  const cells = new Map(panel.items.map((cell) => [JSON.stringify([cell.row, cell.column]), cell]));
  const cellAt = (row, column) => cells.get(JSON.stringify(turned ? [column, row] : [row, column]));
  const headings = across.map((label) => element("th", { scope: "col" }, element("span", {}, label)));
  const rows = down.map((row) => element("tr", {}, element("th", { scope: "row" }, row),
    ...across.map((column) => shadedCell(cellAt(row, column), panel, shades))));
  const key = [`Cells: ${panel.axis}.`, titles[0] && `Rows: ${titles[0]}.`, titles[1] && `Columns: ${titles[1]}.`];
  return element("table", { className: standing ? "standing" : "" },
    element("caption", { className: "caption" }, key.filter(Boolean).join(" ")),
    element("thead", {}, element("tr", {}, element("td"), ...headings)),
    element("tbody", {}, ...rows));
}
