// What every other script needs. The scripts are joined into one module, in this order:
// common, plots, figures, episodes, page.

const ABSENT = "\u2013";
const byId = (id) => document.getElementById(id);
const collator = new Intl.Collator("en", { numeric: true });
const unique = (values) => [...new Set(values)];

/** Make an element. Strings among its children are text, never markup. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Read the text in a data block that `pack` in _page.py wrote. */
function unpack(block) {
  const binary = atob(block.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

function spell(value) {
  if (value == null) return ABSENT;
  if (Array.isArray(value)) return value.map(spell).join(" to ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return value;
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 0.001)) return value.toExponential(2);
  if (Number.isInteger(value) || size >= 1000) return Math.round(value).toLocaleString("en");
  return value.toFixed(size < 0.01 ? 4 : 3);
}

/** Spell one of several numbers, so that 1 among fractions has their decimals. */
const spellAlike = (value, allWhole) => (!allWhole && Number.isInteger(value) ? value.toFixed(3) : spell(value));

/** Order two values, with absent ones last in either direction. */
function order(a, b, direction) {
  if (a == null || b == null) return (a == null) - (b == null);
  const textual = typeof a === "string" || typeof b === "string";
  return direction * (textual ? collator.compare(String(a), String(b)) : a - b);
}

/** Mark a heading as the one that sorts its table, and return 1 or -1 for the direction. */
function toggleSort(heading) {
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  return ascending ? 1 : -1;
}

const darkness = matchMedia("(prefers-color-scheme: dark)");

function currentTheme() {
  return document.documentElement.dataset.theme ?? (darkness.matches ? "dark" : "light");
}
