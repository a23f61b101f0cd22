// The colours and the text of a heat map's cells, on the page and in a saved figure alike.

import { extent, spell, unique } from "./values.js";

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

function luminance(colour) {
  const [red, green, blue] = colour.map((channel) => ((channel / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export function shading(panel, theme) {
  const cells = panel.items.filter((cell) => cell.value != null);
  const [least, greatest] = panel.limits ?? extent(cells.map((cell) => cell.value));
  const reach = Math.max(-least, greatest);
  const diverging = least < 0 && greatest > 0;
  const whole = cells.every((cell) => Number.isInteger(cell.value));
  const colourOf = (value) => {
    const share = Math.min(1, Math.max(0, diverging ? Math.abs(value) / reach : (value - least) / (greatest - least) || 0));
    const to = channels(diverging && value < 0 ? theme.negative : theme.sequential[1]);
    return channels(theme.sequential[0]).map((from, index) => Math.round(from * (1 - share) + to[index] * share));
  };
  return {
    cells,
    rows: unique(panel.items.map((cell) => cell.row)),
    columns: unique(panel.items.map((cell) => cell.column)),
    range: diverging ? [-reach, reach] : [least, greatest],
    scale: diverging ? [theme.negative, ...theme.sequential] : theme.sequential,
    fill: (value) => `rgb(${colourOf(value)})`,
    // Here black and white have the same contrast, which is above 4.5.
    ink: (value) => (luminance(colourOf(value)) > 0.179 ? "#000000" : "#ffffff"),
    text: (value) => (whole || Math.abs(value) >= 1000 || reach < 0.1 ? spell(value) : value.toFixed(2)),
  };
}
