// What the reader types into the filter: words to find, and comparisons such as role=sysadmin.

import { ABSENT } from "./values.js";

const TOKEN = /"(?:[^"\\]|\\.)*"?|<=|>=|!=|==?|[<>~]|(?:[^\s"<>=!~]|!(?!=))+/g;
const SIGN = /^(?:[<>!=]=|[<>=~])$/;
const ORDERINGS = { "<": (a, b) => a < b, ">": (a, b) => a > b, "<=": (a, b) => a <= b, ">=": (a, b) => a >= b };
const TRUTHS = { true: "yes", false: "no" };
const MOST_WORDS_IN_A_VALUE = 8;

/** Neither case nor an underscore for a space makes a difference. */
const loosely = (text) => text.toLowerCase().replaceAll("_", " ");

function unquoted(token) {
  if (!token.startsWith('"')) return token;
  try {
    return JSON.parse(token);
  } catch {
    return token.replaceAll('"', "");
  }
}

function columnNamed(columns, name) {
  return columns.find((column) => column.name === name)
    ?? columns.find((column) => loosely(column.name) === loosely(name));
}

/** Count the words that make up one of a column's values, which may have spaces and no quotes. */
function wordsOfAValue(column, words, rows) {
  if (words.length < 2 || column.numeric) return 0;
  const values = new Set(rows.map((row) => loosely(column.text(row))));
  for (let count = Math.min(words.length, MOST_WORDS_IN_A_VALUE); count > 1; count--) {
    if (values.has(loosely(words.slice(0, count).join(" ")))) return count;
  }
  return 0;
}

function equality(column, wanted, rows) {
  if (wanted === ABSENT) return (row) => column.value(row) == null;
  const number = wanted === "" ? NaN : Number(wanted);
  const exactly = (row) => column.value(row) === wanted || column.value(row) === number;
  // Names may differ in case alone, but numbers that are shown alike must be found alike.
  if (!column.numeric && rows.some(exactly)) return exactly;
  const spellings = [loosely(wanted), TRUTHS[wanted.toLowerCase()]];
  return (row) => exactly(row) || spellings.includes(loosely(column.text(row)));
}

function comparison(column, sign, wanted, rows) {
  if (sign === "~") return (row) => loosely(column.text(row)).includes(loosely(wanted));
  if (!Object.hasOwn(ORDERINGS, sign)) {
    const equal = equality(column, wanted, rows);
    return sign === "!=" ? (row) => !equal(row) : equal;
  }
  const number = Number(wanted.replace(/^\$/, ""));
  if (!column.numeric || Number.isNaN(number)) return null;
  return (row) => column.value(row) != null && ORDERINGS[sign](column.value(row), number);
}

/** Return a test of rows, and hints on what was typed. `shown` are the columns that can be seen. */
export function compileQuery(query, rows, columns, shown) {
  const hidden = columns.filter(({ name, source }) => name === "group" || source === "labels" || source === "metrics");
  const textOf = (row) => {
    if (row.searchedIn !== shown) {
      const cells = [...shown, ...hidden.filter((column) => typeof column.value(row) === "string")];
      row.searchedIn = shown;
      row.text = loosely([...cells.map((column) => column.text(row)), row.message, row.mistakes].join("\n"));
    }
    return row.text;
  };
  const result = columnNamed(columns, "result");
  const [tokens, tests, hints] = [query.match(TOKEN) ?? [], [], []];
  const find = (text) => tests.push((row) => textOf(row).includes(loosely(text)));
  while (tokens.length) {
    const words = tokens.map(unquoted);
    if (!SIGN.test(tokens[1] ?? "")) {
      // As a mere word, "passed" would also find "not passed".
      const count = wordsOfAValue(result, words, rows) || Number(loosely(words[0]) === "passed");
      if (count) tests.push(equality(result, words.slice(0, count).join(" "), rows));
      else find(words[0]);
      tokens.splice(0, count || 1);
      continue;
    }
    const [name, sign, ...rest] = words;
    const column = columnNamed(columns, name);
    const count = (column && wordsOfAValue(column, rest, rows)) || 1;
    const wanted = rest.slice(0, count).join(" ");
    const test = column && (rest.length ? comparison(column, sign, wanted, rows) : () => true);
    if (test) tests.push(test);
    else {
      hints.push(column ? `${sign} compares numbers.` : `No column is named "${name}". Columns lists them all.`);
      [name, sign, wanted].forEach(find);
    }
    tokens.splice(0, 2 + count);
  }
  return { matches: (row) => tests.every((test) => test(row)), hints };
}
