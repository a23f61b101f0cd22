// The viewer's list of runs: filtering it, and ticking runs to compare.

import { go, onAddress } from "./address.js";
import { byId } from "./dom.js";

export function startShelf(form) {
  const boxes = () => [...form.querySelectorAll("[name=run]")];
  byId("search-runs").addEventListener("input", ({ target }) => go({ filter: target.value }, { replace: true }));
  form.addEventListener("change", ({ target }) => {
    const ticked = boxes().filter((box) => box.checked).map((box) => box.value);
    if (target.name === "run") go({ ticked: ticked.join("\n") }, { replace: true });
  });
  onAddress((state) => {
    const [filter, ticked] = [state.get("filter") ?? "", (state.get("ticked") ?? "").split("\n")];
    const words = filter.toLowerCase().split(/\s+/);
    if (byId("search-runs").value !== filter) byId("search-runs").value = filter;
    for (const box of boxes()) {
      const row = box.closest("tr");
      box.checked = ticked.includes(box.value);
      row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
    }
    const [count, hidden] = [":checked", "tr[hidden]"].map((kind) => form.querySelectorAll(kind).length);
    byId("compare").disabled = count === 0;
    byId("compare").textContent = count > 1 ? `Compare ${count} runs` : "Compare";
    byId("runs-shown").textContent = hidden ? `The filter hides ${hidden} of ${boxes().length} runs.` : "";
  });
}
