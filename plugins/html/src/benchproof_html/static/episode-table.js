// The table of episodes, which holds one page of rows at a time, and its controls.

import { address, addressWith, go } from "./address.js";
import { byId, element, keepingFocus } from "./dom.js";
import { resultBadge } from "./scoring.js";
import { listOfNames } from "./selection.js";
import { ariaSort, nextOrder, parseOrder } from "./sorting.js";
import { spell, unique } from "./values.js";

export const PAGE_ROWS = 20;
const LONG_CELL = 48;

const change = (changes, how) => go({ page: null, ...changes, at: "episodes" }, how);

function offer(select, any, choices, chosen) {
  const options = [["", any], ...choices];
  // A list that is replaced while it is open would close.
  if (select.dataset.options !== JSON.stringify(options)) {
    select.dataset.options = JSON.stringify(options);
    select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  }
  select.value = chosen ?? "";
}

export class EpisodeTable {
  constructor(selection) {
    this.selection = selection;
    this.table = byId("episode-table");
    const search = byId("search");
    search.addEventListener("input", () => {
      // Back undoes a whole spell of typing, and not one letter.
      change({ filter: search.value }, { replace: this.typed === (address().get("filter") ?? "") });
      this.typed = search.value;
    });
    search.addEventListener("blur", () => (this.typed = null));
    for (const id of ["result", "run"]) byId(id).addEventListener("input", () => change({ [id]: byId(id).value }));
    byId("previous-page").addEventListener("click", () => change({ page: this.page > 2 ? this.page - 1 : null }));
    byId("next-page").addEventListener("click", () => change({ page: this.page + 1 }));
    byId("choose-columns").addEventListener("click", ({ target }) => {
      target.ariaExpanded = byId("columns").hidden;
      byId("columns").hidden = !byId("columns").hidden;
    });
    byId("columns").addEventListener("change", () => this.chooseColumns());
  }

  chooseColumns() {
    const ticked = [...byId("columns").querySelectorAll(":checked")].map((box) => box.value);
    const named = (usual) => listOfNames(this.selection.columns.slice(1)
      .filter((column) => column.usual === usual && ticked.includes(column.name) !== usual)
      .map((column) => column.name));
    change({ show: named(false), hide: named(true), page: address().get("page") });
  }

  draw(state) {
    const { matching, rows, hints } = this.selection;
    const pages = Math.max(1, Math.ceil(matching.length / PAGE_ROWS));
    this.page = Math.min(pages, Math.max(1, parseInt(state.get("page"), 10) || 1));
    const start = (this.page - 1) * PAGE_ROWS;
    const shown = matching.slice(start, start + PAGE_ROWS);
    keepingFocus(() => byId("episodes"), () => {
      this.drawControls(state);
      this.drawHeadings(...parseOrder(state.get("sort")));
      this.table.tBodies[0].replaceChildren(...shown.map((row) => this.drawRow(row)));
    });
    const range = `${spell(start + 1)}\u2013${spell(start + shown.length)} of ${spell(matching.length)}`;
    const filtered = matching.length < rows.length ? `, filtered from ${spell(rows.length)}` : "";
    byId("count").textContent = (shown.length ? range : "No episodes") + filtered;
    byId("hint").textContent = matching.length ? "" : hints.join(" ");
    this.enable("previous-page", this.page > 1, "next-page");
    this.enable("next-page", this.page < pages, "previous-page");
  }

  /** A button that is disabled while it has the focus would lose the keyboard's place. */
  enable(id, enabled, neighbour) {
    const focused = document.activeElement === byId(id);
    byId(id).disabled = !enabled;
    if (focused && !enabled) setTimeout(() => byId(neighbour).focus());
  }

  drawControls(state) {
    const { rows, runs, columns, shown } = this.selection;
    const filter = state.get("filter") ?? "";
    if (byId("search").value !== filter) byId("search").value = filter;
    const results = unique([...rows.map((row) => row.result), state.get("result")]).filter(Boolean).sort();
    offer(byId("result"), "Any result", results.map((name) => [name, name]), state.get("result"));
    offer(byId("run"), "Any run", runs.map((run, number) => [number, run.name]), state.get("run"));
    byId("columns").replaceChildren(...columns.slice(1).map((column) => element("label", {},
      element("input", { type: "checkbox", value: column.name, checked: shown.includes(column) }), column.name)));
  }

  drawHeadings(sortedBy, direction) {
    const headings = this.selection.shown.map(({ name, numeric }) => {
      const heading = element("th", { scope: "col", className: numeric ? "number" : "" }, element("button", {}, name));
      heading.ariaSort = name === sortedBy ? ariaSort(direction) : null;
      heading.onclick = () => change({ sort: nextOrder(heading, name) });
      return heading;
    });
    this.table.tHead.replaceChildren(element("tr", {}, ...headings));
  }

  drawRow(row) {
    const named = { ...this.selection.nameOf(row), at: "episodes" };
    const link = element("a", { href: addressWith(named) }, row.task);
    const cells = this.selection.shown.slice(1).map((column) => {
      const text = column.text(row);
      const cell = element("td", { className: column.numeric ? "number" : "" });
      if (text.length > LONG_CELL) cell.title = text;
      if (column.name === "score") cell.append(element("meter", { value: row.score, ariaHidden: "true" }));
      cell.append(column.name === "result" ? resultBadge(row) : text);
      return cell;
    });
    const onclick = ({ target }) => target !== link && getSelection().isCollapsed && go(named);
    return element("tr", { onclick }, element("th", { scope: "row" }, link), ...cells);
  }

  focus(row) {
    const position = this.selection.matching.indexOf(row) - (this.page - 1) * PAGE_ROWS;
    this.table.tBodies[0].rows[position]?.querySelector("a").focus();
  }
}
