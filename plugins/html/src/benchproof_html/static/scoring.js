// Why an episode scored what it did. It explains the stored score, and works out none.

import { own } from "./columns.js";
import { element } from "./dom.js";
import { spell } from "./values.js";

const TONES = { passed: "good", "agent failure": "warning", "agent crashed": "bad", "infrastructure error": "bad" };

export const resultBadge = (row) => element("span", { className: `badge ${TONES[row.result] ?? ""}` }, row.result);

function reasonFor(row, run) {
  const gates = row.gates?.join(" and ");
  if (row.result === "excluded") return `The profile ${run.profile} leaves it out of every average, because ${gates}.`;
  if (row.failure && !run.gradesFailures) return "It was cut short, so it scores 0 whatever its metrics are.";
  if (gates) return `The profile ${run.profile} gives it 0 whatever its other metrics are, because ${gates}.`;
  const weighted = Object.entries(run.weights).filter(([, weight]) => weight > 0);
  const terms = weighted.map(([name, weight]) => {
    const value = own(row.metrics, name);
    const share = weighted.length > 1 ? ` (weight ${Number(weight.toPrecision(3))})` : "";
    return `${name.replace(/^metrics\./, "")}${share}, which is ${value == null ? "absent" : spell(value)}`;
  });
  const absent = weighted.some(([name]) => own(row.metrics, name) == null);
  const fate = run.renormalise ? " The weight of what is absent goes to the rest." : " What is absent earns nothing.";
  const basis = weighted.length > 1 ? "weighs the metrics" : "scores it by the metric";
  return `The profile ${run.profile} ${basis} ${terms.join("; ")}.${absent ? fate : ""} It takes ${run.threshold} to pass.`;
}

function measurements(row, columns) {
  const pairs = columns.filter((column) => column.source && column.value(row) != null).map((column) => (
    element("div", {}, element("dt", {}, column.name), element("dd", {}, column.text(row)))));
  return element("details", {}, element("summary", {}, "All metrics and labels"),
    element("dl", { className: "metrics" }, ...pairs));
}

function mistakesOf(row) {
  return element("div", { className: "mistakes" }, element("h3", {}, "How it differs from the truth"),
    element("ul", {}, ...row.mistakes.map((line) => element("li", {}, line))));
}

/** What follows the first line is often a program's output, which is shown from its end. */
function failureOf(row) {
  const [first, ...rest] = row.message.split("\n");
  const output = element("div", { className: "output", tabIndex: 0, role: "group", ariaLabel: "The rest of the message" },
    element("pre", {}, rest.join("\n")));
  return element("div", { className: "failure" }, element("h3", {}, row.failure), element("p", {}, first),
    rest.length ? output : "");
}

export function explainScore(row, run, columns) {
  const failure = row.failure && failureOf(row);
  const retried = row.retried_after && element("p", { className: "notice" },
    `Played again, after ${row.retried_after}. This is the last attempt.`);
  const parts = [
    element("p", { className: "result" }, element("strong", {}, row.score.toFixed(3)), resultBadge(row)),
    element("p", { className: "reason" }, reasonFor(row, run)),
    failure, retried, row.mistakes && mistakesOf(row), measurements(row, columns),
  ];
  return element("div", { className: "panel scoring" }, ...parts.filter(Boolean));
}
