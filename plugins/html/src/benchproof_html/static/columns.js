// The columns of the episode table: each has a name, a value for a row, and the text of that value.

import { ABSENT, spellAlike } from "./values.js";

const SPENDING = {
  calls: {},
  tokens: {},
  cost: { text: ({ cost }) => (cost == null ? ABSENT : `$${cost.toFixed(4)}`) },
  seconds: { text: ({ seconds }) => seconds?.toFixed(3) ?? ABSENT },
};

export const own = (record, name) => (record && Object.hasOwn(record, name) ? record[name] : undefined);

/** `usual` columns are shown until the reader chooses others. _links.py lists those with no `source`. */
export function columnsFor(rows, runs) {
  const any = (key) => rows.some((row) => row[key] != null);
  const plain = (name, usual, more) => ({ name, usual, value: (row) => row[name], ...more });
  const within = (field, isUsual) => {
    const names = new Set();
    for (const row of rows) for (const name in row[field]) names.add(name);
    return [...names].sort().map((name) => (
      { name, source: field, usual: isUsual(name), value: (row) => own(row[field], name) }));
  };
  const columns = [
    plain("task", true),
    plain("score", true, { text: (row) => row.score.toFixed(3) }),
    plain("result", true),
    { name: "run", usual: runs.length > 1, value: (row) => runs[row.run].name },
    plain("group", rows.some((row) => row.group !== row.task && !row.task.startsWith(row.group))),
    plain("repeat", rows.some((row) => row.repeat > 0)),
    plain("failure", any("failure")),
    plain("retried_after", any("retried_after")),
    { name: "run_id", usual: false, value: (row) => runs[row.run].id },
    plain("status", false),
    plain("passed", false),
    ...within("added", () => false),
    ...within("labels", () => false),
    ...within("metrics", (name) => runs.every((run) => run.shown.includes(name))),
    { name: "mistakes", usual: any("mistakes"), value: (row) => row.mistakes?.join("; ") },
    ...Object.keys(SPENDING).filter(any).map((name) => plain(name, true, { ...SPENDING[name], source: "agent" })),
  ];
  const taken = new Set();
  return columns.map((column) => {
    const repeated = taken.has(column.name);
    taken.add(column.name);
    const numeric = rows.some((row) => typeof column.value(row) === "number");
    const whole = !numeric || rows.every((row) => Number.isInteger(column.value(row) ?? 0));
    const text = (row) => spellAlike(column.value(row), whole);
    return { text, ...column, numeric, name: repeated ? `${column.source}.${column.name}` : column.name };
  });
}
