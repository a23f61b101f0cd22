// A heat map for saving. Its cells are bars, as Plotly's own exports as a bitmap even inside an SVG.

import { LINE_HEIGHT, linesOf, widthOf, wrapped } from "./labels.js";
import { axis, labelTicks } from "./plot-parts.js";
import { shading } from "./shading.js";

export function plotHeatMap(panel, theme, width) {
  const { cells, rows, columns, range, scale, fill, ink, text } = shading(panel, theme);
  const labelWidth = Math.min(width * 0.3, Math.max(...rows.map(widthOf)));
  const cellWidth = (width - labelWidth - 110) / columns.length;
  const fits = cells.every((cell) => widthOf(text(cell.value)) + 6 < cellWidth);
  const widest = Math.max(...columns.map(widthOf));
  const slanted = widest > 24 && widest > cellWidth;
  const ticks = labelTicks(theme, columns, 160);
  const step = slanted ? 1 : Math.ceil((widest + 6) / Math.max(cellWidth, 1));
  for (const key of ["tickvals", "ticktext"]) ticks[key] = ticks[key].filter((_, index) => index % step === 0);
  const tallest = Math.max(...rows.map((row) => linesOf(row, width * 0.3).length)) * LINE_HEIGHT;
  const height = Math.max(rows.length * Math.max(34, tallest), Math.min(rows.length * 64, 250), 130);
  const key = {
    mode: "markers", x: [null], y: [null], showlegend: false,
    marker: {
      color: [range[0]], cmin: range[0], cmax: range[1],
      colorscale: scale.map((colour, index) => [index / (scale.length - 1), colour]),
      colorbar: { thickness: 8, outlinewidth: 0, nticks: 5, title: { text: wrapped(panel.axis, height), side: "right", font: { size: 12 } } },
    },
  };
  const trace = {
    type: "bar", width: 1, showlegend: false,
    x: cells.map((cell) => columns.indexOf(cell.column)), y: cells.map(() => 1),
    base: cells.map((cell) => rows.indexOf(cell.row) - 0.5),
    marker: { color: cells.map((cell) => fill(cell.value)), line: { color: theme.paper, width: cellWidth > 12 ? 2 : 0.5 } },
    text: cells.map((cell) => (fits ? text(cell.value) : "")),
    textposition: "inside", insidetextanchor: "middle", textangle: 0, constraintext: "none",
    textfont: { size: 11, color: cells.map((cell) => ink(cell.value)) },
  };
  return {
    data: [trace, key],
    height: (slanted ? 130 : 64) + height,
    layout: {
      barmode: "overlay",
      xaxis: axis(theme, panel.column_axis, width - labelWidth - 110, { ...ticks, tickangle: slanted ? -40 : 0 }),
      yaxis: axis(theme, panel.row_axis, height, labelTicks(theme, rows, width * 0.3, true)),
    },
  };
}
