// Spelling and ordering values. _spelling.py spells them alike.

export const ABSENT = "\u2013";
const MOST_EXTRA_DIGITS = 9;
const collator = new Intl.Collator("en", { numeric: true });
const thousands = new Intl.NumberFormat("en");

export const unique = (values) => [...new Set(values)];
export const extent = (values) => values.reduce(
  ([least, greatest], value) => [Math.min(least, value), Math.max(greatest, value)], [Infinity, -Infinity]);

export function spell(value, extraDigits = 0) {
  if (value == null) return ABSENT;
  if (Array.isArray(value)) return spellApart(value).join(" to ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return value;
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 0.001)) return value.toExponential(2 + extraDigits);
  if (size >= 1000 && extraDigits) return value.toLocaleString("en", { maximumFractionDigits: extraDigits });
  if (Number.isInteger(value) || size >= 1000) return thousands.format(Math.round(value));
  return value.toFixed((size < 0.01 ? 4 : 3) + extraDigits);
}

/** Spell values with enough digits that different ones, such as two bounds, look different. */
export function spellApart(values) {
  for (let digits = 0; ; digits++) {
    const spelt = values.map((value) => spell(value, digits));
    if (digits === MOST_EXTRA_DIGITS || unique(spelt).length >= unique(values).length) return spelt;
  }
}

/** Spell one of several numbers, so that 1 among fractions has their decimals. */
export function spellAlike(value, allWhole) {
  return !allWhole && Number.isInteger(value) && Math.abs(value) < 1000 ? value.toFixed(3) : spell(value);
}

/** Order two values, with absent ones last in either direction. */
export function order(a, b, direction) {
  if (a == null || b == null) return (a == null) - (b == null);
  const textual = typeof a === "string" || typeof b === "string";
  return direction * (textual ? collator.compare(String(a), String(b)) : a - b);
}
