// Which episodes the address asks for, in which order, and with which columns.

import { blocksOf, unpack } from "./blocks.js";
import { columnsFor } from "./columns.js";
import { byId } from "./dom.js";
import { compileQuery } from "./query.js";
import { parseOrder } from "./sorting.js";
import { order } from "./values.js";

/** Read a list of names from the address, where each is a word of its own. */
export const namesIn = (text) => (text ?? "").split(",").filter(Boolean).map((name) => name.replaceAll("%2C", ","));
export const listOfNames = (names) => names.map((name) => name.replaceAll(",", "%2C")).join(",");

export class Selection {
  /** Read the page's rows, again if the page has changed. */
  async load() {
    const runs = JSON.parse(byId("described-runs").textContent);
    const blocks = await Promise.all(blocksOf("rows").map(unpack));
    this.runs = runs;
    this.rows = blocks.flatMap((text) => JSON.parse(text));
    this.columns = columnsFor(this.rows, runs);
    this.keys = {};
  }

  /** Say whether the parts of the address with these names have changed since the last time. */
  changed(state, ...names) {
    const key = JSON.stringify(names.map((name) => state.get(name)));
    const before = this.keys[names];
    this.keys[names] = key;
    return before !== key;
  }

  follow(state) {
    if (this.changed(state, "show", "hide")) {
      const [show, hide] = [namesIn(state.get("show")), namesIn(state.get("hide"))];
      this.shown = this.columns.filter(({ name, usual }, index) => (
        index === 0 || show.includes(name) || (usual && !hide.includes(name))));
    }
    if (this.changed(state, "sort")) {
      const [name, direction] = parseOrder(state.get("sort"));
      const column = this.columns.find((each) => each.name === name);
      this.sorted = column ? this.rows.toSorted((a, b) => order(column.value(a), column.value(b), direction)) : this.rows;
    }
    if (this.changed(state, "filter", "result", "run", "sort", "show", "hide")) {
      const [result, run] = [state.get("result"), state.get("run")];
      const { matches, hints } = compileQuery(state.get("filter") ?? "", this.rows, this.columns, this.shown);
      this.hints = hints;
      this.matching = this.sorted.filter((row) => (
        (!result || row.result === result) && (!run || row.run === Number(run)) && matches(row)));
    }
  }

  /** The parts of the address that name an episode. */
  nameOf(row) {
    return { episode: row.task, repeat: row.repeat || null, of: this.runs.length > 1 ? row.run : null };
  }

  named(state) {
    const [task, repeat, run] = [state.get("episode"), Number(state.get("repeat")), state.get("of")];
    return this.rows.find((row) => row.task === task && row.repeat === repeat && (!run || row.run === Number(run)));
  }
}
