// Figures in a plane: scatters and curves.

import { LINE_HEIGHT, linesOf } from "./labels.js";
import { SYMBOLS, axis, bounded, cycle, eachSeries, errorBars, hover, padded, rule } from "./plot-parts.js";
import { extent, spell, unique } from "./values.js";

const DASHES = ["solid", "dash", "dot", "dashdot"];
const MOST_MARKED_ON_A_BAND = 15;

function bandAlong(items, colour) {
  const there = items.filter((item) => item.low != null);
  const back = there.toReversed();
  return {
    mode: "lines", fill: "toself", fillcolor: `${colour}30`, line: { width: 0 }, hoverinfo: "skip", showlegend: false,
    x: [...there, ...back].map((item) => item.x),
    y: [...there.map((item) => item.high), ...back.map((item) => item.low)],
  };
}

export function plotPoints(panel, theme, width) {
  const joined = panel.kind === "Lines";
  const crowded = panel.items.length > 300;
  const data = eachSeries(panel.items, (items, index) => {
    const colour = cycle(theme.series, index);
    const smooth = panel.band && items.length > MOST_MARKED_ON_A_BAND;
    const trace = {
      mode: smooth ? "lines" : joined ? "lines+markers" : "markers",
      x: items.map((item) => item.x), y: items.map((item) => item.y),
      line: { color: colour, width: 2, dash: cycle(DASHES, index) },
      marker: { color: colour, symbol: cycle(SYMBOLS, index), size: crowded ? 5 : 8, opacity: joined ? 1 : 0.7 },
      error_y: errorBars(panel.band ? [] : items, "y", `${colour}80`, 1.5),
      ...hover(items, (item) => [`${panel.x_axis}: ${spell(item.x)}`, `${panel.y_axis}: ${bounded(item, item.y)}`]),
    };
    return panel.band ? [bandAlong(items, colour), trace] : [trace];
  });
  const both = panel.diagonal && (panel.limits ?? extent(panel.items.flatMap((item) => [item.x, item.y])));
  const xs = unique(panel.items.map((item) => item.x));
  const ticks = joined && xs.length <= 10 && xs.every(Number.isInteger) ? { tickvals: xs, tickangle: "auto" } : {};
  const height = panel.diagonal ? 380 : 280;
  const room = width - 70 - linesOf(panel.y_axis, height - 70).length * LINE_HEIGHT;
  return {
    data,
    height: height + (linesOf(panel.x_axis, room).length - 1) * LINE_HEIGHT,
    stretches: true,
    layout: {
      xaxis: axis(theme, panel.x_axis, room, { ...(panel.log_x ? { type: "log" } : padded(both, 0.05)), ...ticks }),
      yaxis: axis(theme, panel.y_axis, height - 70, padded(both || panel.limits, 0.05)),
      shapes: both ? [rule(theme, { x0: both[0], y0: both[0], x1: both[1], y1: both[1] })] : [],
    },
  };
}
