// Drawing the figures that are shown, again whenever their width or the theme changes.

import { followLink } from "./address.js";
import { keepingFocus } from "./dom.js";
import { heatTable } from "./heat-table.js";
import { PLOT_SETTINGS, loadPlotly, panelOf, plot } from "./plot.js";
import { THEMES, currentTheme } from "./theme.js";

const drawnAs = new Map();

function isNewLook(canvas, look) {
  const before = drawnAs.get(canvas);
  drawnAs.set(canvas, look);
  return before !== look;
}

function linkMarks(canvas) {
  const linkOf = ({ points }) => points[0]?.customdata;
  canvas.on("plotly_click", (event) => linkOf(event) && followLink(linkOf(event)));
  canvas.on("plotly_hover", (event) => canvas.classList.toggle("on-a-link", Boolean(linkOf(event))));
  canvas.on("plotly_unhover", () => canvas.classList.remove("on-a-link"));
}

/** A figure takes its height at once, before Plotly has loaded, so that nothing below it jumps. */
async function draw(canvas) {
  const [theme, width] = [currentTheme(), canvas.clientWidth];
  if (!drawnAs.has(canvas) || !width || !canvas.checkVisibility()) return;
  const panel = panelOf(canvas.closest(".figure"));
  if (panel.kind === "HeatMap") {
    if (!isNewLook(canvas, `${theme} ${canvas.offsetWidth}`)) return;
    keepingFocus(() => canvas, () => canvas.replaceChildren(heatTable(panel, THEMES[theme], width)));
  } else {
    const { data, stretches, layout } = plot(panel, THEMES[theme], width);
    canvas.style.minHeight = `${layout.height}px`;
    // Fill the room that a taller neighbour leaves.
    if (stretches) layout.height = Math.min(canvas.clientHeight, Math.max(layout.height, width));
    const look = `${theme} ${width} ${layout.height}`;
    if (!isNewLook(canvas, look)) return;
    const Plotly = await loadPlotly();
    if (drawnAs.get(canvas) !== look) return;
    const first = !canvas.on;
    const drawing = Plotly.react(canvas, data, layout, PLOT_SETTINGS);
    if (first) linkMarks(canvas);
    await drawing;
  }
  canvas.dataset.drawn = theme;
}

const resizes = new ResizeObserver((changes) => changes.forEach(({ target }) => setTimeout(draw, 0, target)));

export const drawAll = () => drawnAs.forEach((_, canvas) => draw(canvas));

export function watchFigures(root) {
  for (const canvas of root.querySelectorAll(".plot")) {
    drawnAs.set(canvas, null);
    resizes.observe(canvas);
    draw(canvas);
  }
}

export function forgetFigures(root) {
  for (const canvas of root.querySelectorAll(".plot")) {
    resizes.unobserve(canvas);
    drawnAs.delete(canvas);
    if (canvas.on) window.Plotly.purge(canvas);
  }
}

document.addEventListener("toggle", ({ target }) => target.matches("details.run") && drawAll(), true);
