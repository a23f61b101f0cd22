// Fitting text into a figure. A label is broken into lines, and never cut.

export const FONT = "Inter, system-ui, Helvetica, Arial, sans-serif";
export const LINE_HEIGHT = 16;
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `12px ${FONT}` });

export const widthOf = (text) => ruler.measureText(text).width;

// Plotly reads a little HTML in its strings.
export const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Break text after spaces and separators, and within a word only if that alone is too wide. */
export function linesOf(text, width) {
  const pieces = text.split(/(?<=[ /_,-])/).flatMap((word) => (widthOf(word) > width ? [...word] : [word]));
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && widthOf((lines.at(-1) + piece).trimEnd()) > width) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines;
}

export const wrapped = (text, width) => linesOf(text, width).map(literal).join("<br>");
