// From a panel to Plotly's traces and layout, at a given width.

import { unpack } from "./blocks.js";
import { byId, element } from "./dom.js";
import { FONT, LINE_HEIGHT, linesOf, widthOf, wrapped } from "./labels.js";
import { plotHeatMap } from "./plot-cells.js";
import { plotBars, plotIntervals } from "./plot-labelled.js";
import { plotPoints } from "./plot-points.js";

export const PLOT_SETTINGS = { displayModeBar: false, typesetMath: false, showTips: false };
const PLOTS = { Bars: plotBars, Intervals: plotIntervals, Scatter: plotPoints, Lines: plotPoints, HeatMap: plotHeatMap };
const LEGEND_SYMBOL = 50;
let plotlyLoading;

export function loadPlotly() {
  // The page's policy names this script by its hash.
  plotlyLoading ??= unpack(byId("plotly")).then((textContent) => {
    document.head.append(element("script", { textContent }));
    return window.Plotly;
  });
  return plotlyLoading;
}

export const panelOf = (figure) => JSON.parse(figure.querySelector("script").textContent);

function legendHeight(names, width) {
  const room = width - LEGEND_SYMBOL - 30;
  const widest = Math.min(room, Math.max(0, ...names.map(widthOf))) + LEGEND_SYMBOL;
  const lines = names.reduce((sum, name) => sum + linesOf(name, room).length - 1, 0);
  return 22 * Math.ceil(names.length / Math.max(1, Math.floor((width - 20) / widest))) + LINE_HEIGHT * lines;
}

export function plot(panel, theme, width) {
  const { data, height, stretches, layout } = PLOTS[panel.kind](panel, theme, width);
  const names = data.filter((trace) => trace.showlegend).map((trace) => trace.name);
  const legend = legendHeight(names, width);
  return {
    data: data.map((trace) => ({ ...trace, name: wrapped(trace.name ?? "", width - LEGEND_SYMBOL - 30) })),
    stretches,
    layout: {
      hovermode: "closest", ...layout, width, height: height + legend, margin: { l: 8, r: 12, b: 8, t: 8, ...layout.margin },
      paper_bgcolor: theme.paper, plot_bgcolor: theme.paper, font: { family: FONT, size: 12, color: theme.muted },
      showlegend: names.length > 0, dragmode: false,
      legend: {
        orientation: "h", xref: "container", yref: "container", x: 0, y: 1, yanchor: "top", maxheight: 1, tracegroupgap: 0,
        itemsizing: "constant", font: { color: theme.ink },
      },
      hoverlabel: { bgcolor: theme.ink, bordercolor: theme.ink, font: { family: FONT, color: theme.paper } },
    },
  };
}
