// What the kinds of figure share: series, hover text, error bars and axes, as Plotly takes them.

import { LINE_HEIGHT, linesOf, literal, widthOf, wrapped } from "./labels.js";
import { spell, spellApart } from "./values.js";

export const SYMBOLS = ["circle", "diamond", "square", "triangle-up", "cross", "triangle-down", "x", "star"];
const HOVER_WIDTH = 240;
const LABEL_SHARE = 0.38;

export const cycle = (choices, index) => choices[index % choices.length];

export function eachSeries(items, makeTraces) {
  const groups = [...Map.groupBy(items, (item) => item.series)];
  return groups.flatMap(([name, members], index) => makeTraces(members, index)
    .map((trace) => ({ name, legendgroup: `${index}`, showlegend: name !== "", ...trace })));
}

export function hover(items, describe) {
  const lines = (item) => [item.label, item.series, ...describe(item)].filter(Boolean);
  const fitted = (line) => (line.length > 40 ? wrapped(line, HOVER_WIDTH) : literal(line));
  return {
    hoverinfo: "text",
    hovertext: items.map((item) => lines(item).map(fitted).join("<br>")),
    customdata: items.map((item) => item.link ?? ""),
  };
}

export function bounded(item, value) {
  if (item.low == null) return spell(value);
  const [middle, low, high] = spellApart([value, item.low, item.high]);
  return `${middle} (${low} to ${high})`;
}

export function errorBars(items, key, colour, thickness) {
  return {
    type: "data", symmetric: false, color: colour, thickness, width: 0,
    visible: items.some((item) => item.low != null),
    array: items.map((item) => (item.high ?? item[key]) - item[key]),
    arrayminus: items.map((item) => item[key] - (item.low ?? item[key])),
  };
}

/** `length` is how long the axis is, in pixels. */
export function axis(theme, title, length, settings = {}) {
  return {
    title: { text: wrapped(title, length), standoff: 10, font: { size: 12, color: theme.muted } },
    gridcolor: theme.grid, zeroline: false, automargin: true, fixedrange: true, type: "linear",
    ticklabelstandoff: 5, exponentformat: "e", tickangle: 0, ...settings,
  };
}

// By position, since Plotly would take a label such as "2024-01" or "10" for a date or a number.
export function labelTicks(theme, labels, width, downwards) {
  const range = [-0.5, labels.length - 0.5];
  return {
    tickvals: labels.map((_, index) => index), ticktext: labels.map((label) => wrapped(label, width)),
    showgrid: false, range: downwards ? range.reverse() : range, tickfont: { color: theme.ink },
  };
}

/**
 * Lay out labelled rows whose marks are `thickness` pixels high. Labels stand to the left, or
 * above their marks if any would take over two lines there. `level` gives a row's middle, in pixels.
 */
export function labelledRows(theme, labels, width, thickness) {
  const beside = width * LABEL_SHARE;
  const above = labels.some((label) => linesOf(label, beside).length > 2);
  const room = above ? width - 70 : beside;
  const heights = labels.map((label) => linesOf(label, room).length * LINE_HEIGHT);
  const pitch = Math.max(thickness, ...heights.map((height) => height + 4));
  let total = 0;
  const levels = heights.map((height) => {
    total += above ? height + thickness : pitch;
    return total - (above ? thickness : pitch) / 2;
  });
  const ticks = { ...labelTicks(theme, above ? [] : labels, room), range: [total, 0], tickvals: above ? [] : levels };
  const note = (label, index) => ({
    text: wrapped(label, room), xref: "paper", x: 0, y: levels[index] - thickness / 2 + 4, bgcolor: theme.paper,
    xanchor: "left", yanchor: "bottom", align: "left", showarrow: false, borderpad: 0, font: { color: theme.ink },
  });
  return {
    level: (label) => levels[labels.indexOf(label)],
    height: total,
    room: width - 60 - (above ? 0 : Math.min(beside, Math.max(...labels.map(widthOf)))),
    layout: { yaxis: axis(theme, "", total, ticks), annotations: above ? labels.map(note) : [] },
  };
}

export function padded(limits, share = 0.03) {
  if (!limits) return {};
  const margin = (limits[1] - limits[0]) * share || 0.5;
  return { range: [limits[0] - margin, limits[1] + margin] };
}

export function rule(theme, ends) {
  return { type: "line", layer: "below", line: { color: theme.muted, width: 1, dash: "dash" }, ...ends };
}
