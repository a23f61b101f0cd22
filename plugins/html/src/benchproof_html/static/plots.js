// From a panel to Plotly's traces and layout, at a given width.

// Series take Okabe and Ito's colours, and differ in shape, dash or hatching too.
const THEMES = {
  light: {
    paper: "#ffffff", ink: "#1b2027", muted: "#59626e", grid: "#e9ebee",
    series: ["#0072b2", "#d55e00", "#009e73", "#b0568b", "#b07800", "#3d9bd1", "#444b54"],
    sequential: ["#eef4f9", "#005a8f"], negative: "#a84400", strong: 0.72,
  },
  dark: {
    paper: "#191d23", ink: "#e7eaee", muted: "#a0a9b5", grid: "#2a3039",
    series: ["#56b4e9", "#f08a3c", "#35c49b", "#e08fbd", "#f0e442", "#9aa8ff", "#c5ccd6"],
    sequential: ["#212a35", "#7cc7f2"], negative: "#f5a464", strong: 0.5,
  },
};
const SYMBOLS = ["circle", "diamond", "square", "triangle-up", "cross", "triangle-down", "x", "star"];
const DASHES = ["solid", "dash", "dot", "dashdot"];
const HATCHES = ["", "/", ".", "x", "-"];
const FONT = "Inter, system-ui, Helvetica, Arial, sans-serif";
const CHARACTER_WIDTH = 6.6;

// Plotly reads a little HTML in its strings.
const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const cycle = (choices, index) => choices[index % choices.length];
const extent = (values) => values.reduce(([a, b], value) => [Math.min(a, value), Math.max(b, value)], [Infinity, -Infinity]);

/** Break a label into two lines at most, cutting the middle out of one that is still too long. */
function wrapped(label, width) {
  const room = Math.max(8, Math.floor(width / CHARACTER_WIDTH));
  if (label.length <= room) return literal(label);
  const space = label.lastIndexOf(" ", room);
  const cut = space > room / 3 ? space : room;
  const rest = label.slice(cut).trim();
  const end = rest.length > room ? `\u2026${rest.slice(1 - room)}` : rest;
  return `${literal(label.slice(0, cut))}<br>${literal(end)}`;
}

function eachSeries(items, makeTraces) {
  const groups = [...Map.groupBy(items, (item) => item.series)];
  return groups.flatMap(([name, members], index) => makeTraces(members, index, groups.length)
    .map((trace) => ({ name: literal(name), legendgroup: `${index}`, showlegend: name !== "", ...trace })));
}

function hover(items, describe) {
  const lines = (item) => [item.label, item.series, ...describe(item)].filter(Boolean);
  return { hoverinfo: "text", hovertext: items.map((item) => lines(item).map(literal).join("<br>")) };
}

function bounded(item, value) {
  return spell(value) + (item.low == null ? "" : ` (${spell([item.low, item.high])})`);
}

function errorBars(items, key, colour, thickness) {
  return {
    type: "data", symmetric: false, color: colour, thickness, width: 0,
    visible: items.some((item) => item.low != null),
    array: items.map((item) => (item.high ?? item[key]) - item[key]),
    arrayminus: items.map((item) => item[key] - (item.low ?? item[key])),
  };
}

function axis(theme, title, settings = {}) {
  return {
    title: { text: literal(title), standoff: 10, font: { size: 12, color: theme.muted } },
    gridcolor: theme.grid, zeroline: false, automargin: true, fixedrange: true, type: "linear",
    ticklabelstandoff: 5, exponentformat: "e", ...settings,
  };
}

// By position, since Plotly would take a label such as "2024-01" or "10" for a date or a number.
function labelAxis(theme, title, labels, width, downwards) {
  const range = [-0.5, labels.length - 0.5];
  return axis(theme, title, {
    tickvals: labels.map((_, index) => index), ticktext: labels.map((label) => wrapped(label, width)),
    showgrid: false, range: downwards ? range.reverse() : range, tickfont: { color: theme.ink },
  });
}

function padded(limits, share = 0.03) {
  if (!limits) return {};
  const margin = (limits[1] - limits[0]) * share || 0.5;
  return { range: [limits[0] - margin, limits[1] + margin] };
}

function rule(theme, ends) {
  return { type: "line", layer: "below", line: { color: theme.muted, width: 1, dash: "dash" }, ...ends };
}

function plotBars(panel, theme, width) {
  const labels = unique(panel.items.map((item) => item.label));
  const [along, across] = panel.upright ? ["y", "x"] : ["x", "y"];
  const whole = panel.items.every((item) => Number.isInteger(item.value)) && panel.limits?.[1] !== 1;
  const data = eachSeries(panel.items, (items, index) => [{
    type: "bar", orientation: panel.upright ? "v" : "h",
    [along]: items.map((item) => item.value),
    [across]: items.map((item) => labels.indexOf(item.label)),
    marker: {
      color: cycle(theme.series, index), cornerradius: 3,
      pattern: { shape: cycle(HATCHES, index), fillmode: "overlay", fgcolor: theme.paper, size: 6 },
    },
    text: items.map(({ value }) => (panel.upright && !value ? "" : spellAlike(value, whole))),
    textposition: "outside", cliponaxis: false, constraintext: "none", textfont: { color: theme.ink },
    ...hover(items, (item) => [`${panel.axis}: ${spell(item.value)}`]),
  }]);
  const greatest = Math.max(...panel.items.map((item) => item.value));
  const oneLine = labels.every((label) => !wrapped(label, width * 0.36).includes("<br>"));
  const rowHeight = (labels.length > 10 && oneLine ? 2 : 14) + 18 * data.length;
  const values = { range: panel.limits ?? undefined, ...(whole && greatest < 8 ? { dtick: 1 } : {}) };
  return {
    data,
    height: panel.upright ? 260 : 60 + labels.length * rowHeight,
    stretches: panel.upright,
    layout: {
      bargap: panel.upright ? 0.12 : 0.36, margin: panel.upright ? { t: 20 } : { r: 44 },
      [`${along}axis`]: axis(theme, panel.axis, values),
      [`${across}axis`]: labelAxis(theme, "", labels, width * 0.36, !panel.upright),
    },
  };
}

function plotIntervals(panel, theme, width) {
  const rows = Map.groupBy(panel.items, (item) => item.label);
  const labels = [...rows.keys()];
  const deepest = Math.max(...[...rows.values()].map((row) => row.length));
  const level = (item) => {
    const row = rows.get(item.label);
    return labels.indexOf(item.label) + ((row.indexOf(item) - (row.length - 1) / 2) * 0.7) / deepest;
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
  return {
    data,
    height: 64 + labels.length * (20 + 14 * deepest),
    layout: {
      xaxis: axis(theme, panel.axis, padded(panel.limits ?? extent(reached.filter((each) => each != null)))),
      yaxis: labelAxis(theme, "", labels, width * 0.38, true),
      shapes: at == null ? [] : [rule(theme, { x0: at, x1: at, yref: "paper", y0: 0, y1: 1 })],
    },
  };
}

function plotPoints(panel, theme) {
  const joined = panel.kind === "Lines";
  const crowded = panel.items.length > 300;
  const data = eachSeries(panel.items, (items, index) => {
    const colour = cycle(theme.series, index);
    return [{
      mode: joined ? "lines+markers" : "markers",
      x: items.map((item) => item.x), y: items.map((item) => item.y),
      line: { color: colour, width: 2, dash: cycle(DASHES, index) },
      marker: { color: colour, symbol: cycle(SYMBOLS, index), size: crowded ? 5 : 8, opacity: joined ? 1 : 0.7 },
      error_y: errorBars(items, "y", `${colour}80`, 1.5),
      ...hover(items, (item) => [`${panel.x_axis}: ${spell(item.x)}`, `${panel.y_axis}: ${bounded(item, item.y)}`]),
    }];
  });
  const both = panel.diagonal && (panel.limits ?? extent(panel.items.flatMap((item) => [item.x, item.y])));
  const xs = unique(panel.items.map((item) => item.x));
  const ticks = joined && xs.length <= 10 ? { tickvals: xs } : {};
  return {
    data,
    height: panel.diagonal ? 380 : 280,
    stretches: true,
    layout: {
      xaxis: axis(theme, panel.x_axis, { ...padded(both, 0.05), ...ticks }),
      yaxis: axis(theme, panel.y_axis, padded(both || panel.limits, 0.05)),
      shapes: both ? [rule(theme, { x0: both[0], y0: both[0], x1: both[1], y1: both[1] })] : [],
    },
  };
}

function blend(from, to, share) {
  const channel = (colour, at) => parseInt(colour.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(channel(from, at) * (1 - share) + channel(to, at) * share))})`;
}

// Cells are bars, because Plotly's own heat map exports as a bitmap even inside an SVG.
function plotHeatMap(panel, theme, width) {
  const [rows, columns] = ["row", "column"].map((key) => unique(panel.items.map((cell) => cell[key])));
  const cells = panel.items.filter((cell) => cell.value != null);
  const [least, greatest] = panel.limits ?? extent(cells.map((cell) => cell.value));
  const reach = Math.max(-least, greatest);
  const diverging = least < 0 && greatest > 0;
  const colours = diverging ? [theme.negative, ...theme.sequential] : theme.sequential;
  const share = (value) => (diverging ? Math.abs(value) / reach : (value - least) / (greatest - least) || 0);
  const strength = (value) => Math.min(1, Math.max(0, share(value)));
  const fill = (value) => blend(theme.sequential[0], diverging && value < 0 ? theme.negative : theme.sequential[1], strength(value));
  const labelWidth = Math.min(width * 0.3, CHARACTER_WIDTH * Math.max(...rows.map((row) => row.length)));
  const cellWidth = (width - labelWidth - 110) / columns.length;
  const whole = cells.every((cell) => Number.isInteger(cell.value));
  const short = (value) => (whole || Math.abs(value) >= 1000 || reach < 0.1 ? spell(value) : value.toFixed(2));
  const fits = cells.every((cell) => short(cell.value).length * CHARACTER_WIDTH + 6 < cellWidth);
  const longest = Math.max(...columns.map((column) => column.length));
  const slanted = longest > 3 && longest * CHARACTER_WIDTH > cellWidth;
  const xaxis = labelAxis(theme, panel.column_axis, columns, 160, false);
  const step = slanted ? 1 : Math.ceil((longest * CHARACTER_WIDTH + 6) / Math.max(cellWidth, 1));
  for (const key of ["tickvals", "ticktext"]) xaxis[key] = xaxis[key].filter((_, index) => index % step === 0);
  const scale = {
    mode: "markers", x: [null], y: [null], showlegend: false,
    marker: {
      color: [least], cmin: diverging ? -reach : least, cmax: diverging ? reach : greatest,
      colorscale: colours.map((colour, index) => [index / (colours.length - 1), colour]),
      colorbar: { thickness: 8, outlinewidth: 0, nticks: 5, title: { text: literal(panel.axis), side: "right", font: { size: 12 } } },
    },
  };
  const trace = {
    type: "bar", width: 1, showlegend: false,
    x: cells.map((cell) => columns.indexOf(cell.column)), y: cells.map(() => 1),
    base: cells.map((cell) => rows.indexOf(cell.row) - 0.5),
    marker: { color: cells.map((cell) => fill(cell.value)), line: { color: theme.paper, width: cellWidth > 12 ? 2 : 0.5 } },
    text: cells.map((cell) => (fits ? short(cell.value) : "")),
    textposition: "inside", insidetextanchor: "middle", textangle: 0, constraintext: "none",
    textfont: { size: 11, color: cells.map((cell) => (strength(cell.value) > theme.strong ? theme.paper : theme.ink)) },
    ...hover(cells, (cell) => [`${cell.row} \u00b7 ${cell.column}`, `${panel.axis}: ${spell(cell.value)}`]),
  };
  return {
    data: fits && cells.every((cell) => cell.value === 0 || cell.value === 1) ? [trace] : [trace, scale],
    height: (slanted ? 130 : 64) + Math.max(rows.length * 34, Math.min(rows.length * 64, 250), 130),
    layout: {
      barmode: "overlay", xaxis: { ...xaxis, tickangle: slanted ? -40 : 0 },
      yaxis: labelAxis(theme, panel.row_axis, rows, width * 0.3, true),
    },
  };
}

const PLOTS = { Bars: plotBars, Intervals: plotIntervals, Scatter: plotPoints, Lines: plotPoints, HeatMap: plotHeatMap };

function plot(panel, theme, width) {
  const { data, height, stretches, layout } = PLOTS[panel.kind](panel, theme, width);
  const named = data.filter((trace) => trace.showlegend);
  const widest = Math.max(0, ...named.map((trace) => trace.name.length)) * CHARACTER_WIDTH + 50;
  const legendHeight = 22 * Math.ceil(named.length / Math.max(1, Math.floor(width / widest)));
  return {
    data,
    stretches,
    layout: {
      ...layout, width, height: height + legendHeight,
      margin: { l: 8, r: 12, b: 8, t: 8 + legendHeight, ...layout.margin },
      paper_bgcolor: theme.paper, plot_bgcolor: theme.paper, font: { family: FONT, size: 12, color: theme.muted },
      showlegend: named.length > 0, hovermode: "closest", dragmode: false,
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", tracegroupgap: 0, itemsizing: "constant", font: { color: theme.ink } },
      hoverlabel: { bgcolor: theme.ink, bordercolor: theme.ink, font: { family: FONT, color: theme.paper } },
    },
  };
}
