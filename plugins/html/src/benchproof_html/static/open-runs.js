// Which runs are unfolded, on a page of several.

import { address, go, onAddress } from "./address.js";

const foldedRuns = () => [...document.querySelectorAll("details.run")];
let unfolded;

/** Fold and unfold runs to match the address. A link to a run unfolds it too. */
export function unfoldRuns(state, { arriving = false } = {}) {
  unfolded = state.get("open") ?? "";
  const wanted = [...unfolded.split(" "), arriving && state.get("at")];
  for (const run of foldedRuns()) run.open = wanted.includes(run.id);
}

onAddress((state) => (state.get("open") ?? "") !== unfolded && unfoldRuns(state));

document.addEventListener("toggle", ({ target }) => {
  if (!target.matches("details.run")) return;
  const open = foldedRuns().filter((run) => run.open).map((run) => run.id).join(" ");
  if (open !== (address().get("open") ?? "")) go({ open }, { replace: true });
}, true);
