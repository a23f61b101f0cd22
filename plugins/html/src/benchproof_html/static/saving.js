// Saving a figure for a paper: dark on white, whatever the page's theme, and named after its run.

import { element } from "./dom.js";
import { PLOT_SETTINGS, loadPlotly, panelOf, plot } from "./plot.js";
import { THEMES } from "./theme.js";

const EXPORT_WIDTH = 720;
const LONGEST_NAME_PART = 60;

const slug = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, LONGEST_NAME_PART).replace(/^-|-$/g, "");

export async function saveFigure(figure, format) {
  const [Plotly, panel] = [await loadPlotly(), panelOf(figure)];
  const made = plot(panel, THEMES.light, EXPORT_WIDTH);
  const size = { width: EXPORT_WIDTH, height: made.layout.height, scale: format === "png" ? 3 : 1 };
  const href = await Plotly.toImage({ ...made, config: PLOT_SETTINGS }, { format, ...size });
  const name = [figure.closest("[data-export]").dataset.export, panel.title].map(slug).filter(Boolean).join("-");
  element("a", { href, download: `${name || "figure"}.${format}` }).click();
}
