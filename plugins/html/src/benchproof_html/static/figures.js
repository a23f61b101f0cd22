// Drawing the figures that are shown, saving them, and giving their data as a table.

const PLOT_SETTINGS = { displayModeBar: false, typesetMath: false, showTips: false };
const EXPORT_WIDTH = 720;
const MAX_STRETCH = 2;
const drawnAs = new Map();
let plotlyLoading;

function loadPlotly() {
  // The page's policy names this script by its hash.
  plotlyLoading ??= unpack(byId("plotly")).then((textContent) => {
    document.head.append(element("script", { textContent }));
    return window.Plotly;
  });
  return plotlyLoading;
}

const panelOf = (figure) => JSON.parse(figure.querySelector("script").textContent);

async function draw(canvas) {
  const Plotly = await loadPlotly();
  const [theme, width] = [currentTheme(), canvas.clientWidth];
  if (!width || !canvas.checkVisibility()) return;
  const { data, stretches, layout } = plot(panelOf(canvas.closest(".figure")), THEMES[theme], width);
  canvas.style.minHeight = `${layout.height}px`;
  // Fill the room that a taller neighbour leaves.
  if (stretches) layout.height = Math.min(canvas.clientHeight, layout.height * MAX_STRETCH);
  const look = `${theme} ${width} ${layout.height}`;
  if (drawnAs.get(canvas) === look) return;
  drawnAs.set(canvas, look);
  await Plotly.react(canvas, data, layout, PLOT_SETTINGS);
  canvas.dataset.drawn = theme;
}

const resizes = new ResizeObserver((changes) => changes.forEach(({ target }) => setTimeout(draw, 0, target)));
const drawAll = () => drawnAs.forEach((_, canvas) => draw(canvas));

function watchFigures(root) {
  for (const canvas of root.querySelectorAll(".plot")) {
    drawnAs.set(canvas, null);
    resizes.observe(canvas);
  }
}

function forgetFigures(root) {
  for (const canvas of root.querySelectorAll(".plot")) {
    resizes.unobserve(canvas);
    drawnAs.delete(canvas);
    window.Plotly?.purge(canvas);
  }
}

/** Save a figure for a paper: dark on white, whatever the page's theme. */
async function saveFigure(figure, format) {
  const [Plotly, panel] = [await loadPlotly(), panelOf(figure)];
  const made = plot(panel, THEMES.light, EXPORT_WIDTH);
  const size = { width: EXPORT_WIDTH, height: made.layout.height, scale: format === "png" ? 3 : 1 };
  const href = await Plotly.toImage({ ...made, config: PLOT_SETTINGS }, { format, ...size });
  const name = panel.title.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "") || "figure";
  element("a", { href, download: `${name}.${format}` }).click();
}

function toggleData(figure, button) {
  const shown = figure.querySelector(".scroll");
  button.setAttribute("aria-pressed", String(!shown));
  if (shown) return shown.remove();
  const panel = panelOf(figure);
  const titles = {
    label: "label", series: "series", row: panel.row_axis || "row", column: panel.column_axis || "column",
    x: panel.x_axis, y: panel.y_axis, value: panel.axis, low: "low", high: "high", spread: "spread",
  };
  const keys = Object.keys(titles).filter((key) => panel.items.some((item) => (item[key] ?? "") !== ""));
  const className = (key) => (["label", "series", "row", "column"].includes(key) ? "" : "number");
  const heading = (key) => element("th", { scope: "col", className: className(key) }, element("button", {}, titles[key]));
  const cell = (item, key) => {
    const made = element("td", { className: className(key) }, spell(item[key]));
    if (className(key)) made.dataset.value = [item[key] ?? ""].flat()[0];
    return made;
  };
  const table = element("table", { className: "sortable" },
    element("thead", {}, element("tr", {}, ...keys.map(heading))),
    element("tbody", {}, ...panel.items.map((item) => element("tr", {}, ...keys.map((key) => cell(item, key))))));
  figure.append(element("div", { className: "scroll", tabIndex: 0 }, table));
}
