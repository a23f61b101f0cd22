// Figures of values by label: bars and intervals.

import { LINE_HEIGHT, linesOf, widthOf } from "./labels.js";
import { SYMBOLS, axis, bounded, cycle, eachSeries, errorBars, hover, labelTicks, labelledRows, padded, rule } from "./plot-parts.js";
import { extent, spell, spellAlike, unique } from "./values.js";

const HATCHES = ["", "/", ".", "x", "-"];
const AXIS_HEIGHT = 44;
const UPRIGHT_HEIGHT = 260;

const heightOf = (rows, title) => rows.height + AXIS_HEIGHT + linesOf(title, rows.room).length * LINE_HEIGHT;

export function plotBars(panel, theme, width) {
  const labels = unique(panel.items.map((item) => item.label));
  const series = unique(panel.items.map((item) => item.series));
  const rows = labelledRows(theme, labels, width, (labels.length > 10 ? 4 : 14) + 16 * series.length);
  const whole = panel.items.every((item) => Number.isInteger(item.value)) && panel.limits?.[1] !== 1;
  const data = eachSeries(panel.items, (items, index) => {
    const values = items.map((item) => item.value);
    const upright = { y: values, x: items.map((item) => labels.indexOf(item.label)) };
    const lying = {
      x: values, y: items.map((item) => rows.level(item.label)),
      orientation: "h", width: 14, offset: 16 * (index - series.length / 2) + 1,
    };
    return [{
      type: "bar", ...(panel.upright ? upright : lying),
      marker: {
        color: cycle(theme.series, index), cornerradius: 3,
        pattern: { shape: cycle(HATCHES, index), fillmode: "overlay", fgcolor: theme.paper, size: 6 },
      },
      text: values.map((value) => (panel.upright && !value ? "" : spellAlike(value, whole))),
      textposition: "outside", cliponaxis: false, constraintext: "none", textfont: { color: theme.ink },
      ...hover(items, (item) => [`${panel.axis}: ${spell(item.value)}`]),
    }];
  });
  const [, greatest] = extent(panel.items.map((item) => item.value));
  const values = { range: panel.limits ?? undefined, ...(whole && greatest < 8 ? { dtick: 1 } : {}) };
  if (!panel.upright) {
    const layout = { ...rows.layout, margin: { r: 44 }, xaxis: axis(theme, panel.axis, rows.room, values), hovermode: "y" };
    return { data, layout: series.length > 1 ? { ...layout, hovermode: "closest" } : layout, height: heightOf(rows, panel.axis) };
  }
  const room = (width - 60) / labels.length;
  const crowded = labels.some((label) => label.split(" ").some((word) => widthOf(word) + 6 > room));
  const ticks = { ...labelTicks(theme, labels, crowded ? UPRIGHT_HEIGHT / 2 : room), tickangle: crowded ? -90 : 0 };
  return {
    data,
    height: UPRIGHT_HEIGHT,
    stretches: true,
    layout: {
      bargap: 0.12, margin: { t: 20 },
      xaxis: axis(theme, "", width, ticks), yaxis: axis(theme, panel.axis, UPRIGHT_HEIGHT - 60, values),
    },
  };
}

export function plotIntervals(panel, theme, width) {
  const byLabel = Map.groupBy(panel.items, (item) => item.label);
  const [, deepest] = extent([...byLabel.values()].map((row) => row.length));
  const rows = labelledRows(theme, [...byLabel.keys()], width, 18 + 14 * deepest);
  const level = (item) => {
    const row = byLabel.get(item.label);
    return rows.level(item.label) + 14 * (row.indexOf(item) - (row.length - 1) / 2);
  };
  const data = eachSeries(panel.items, (items, index) => {
    const colour = cycle(theme.series, index);
    const spread = items.filter((item) => item.spread);
    const band = {
      mode: "lines", line: { color: colour, width: 11 }, opacity: 0.24, hoverinfo: "skip", showlegend: false,
      x: spread.flatMap((item) => [...item.spread, null]),
      y: spread.flatMap((item) => [level(item), level(item), null]),
    };
    return [band, {
      mode: "markers", x: items.map((item) => item.value), y: items.map(level),
      marker: { color: colour, size: 9, symbol: cycle(SYMBOLS, index) },
      error_x: errorBars(items, "value", colour, 2),
      ...hover(items, (item) => [bounded(item, item.value), item.spread && `from ${spell(item.spread)}`]),
    }];
  });
  const at = panel.reference;
  const reached = panel.items.flatMap((item) => [item.value, item.low, item.high, at, ...(item.spread ?? [])]);
  const limits = panel.limits ?? extent(reached.filter((each) => each != null));
  return {
    data,
    height: heightOf(rows, panel.axis),
    layout: {
      ...rows.layout,
      xaxis: axis(theme, panel.axis, rows.room, padded(limits)),
      shapes: at == null ? [] : [rule(theme, { x0: at, x1: at, yref: "paper", y0: 0, y1: 1 })],
    },
  };
}
