// The view of the one episode that the address names.

import { address, go } from "./address.js";
import { byId, copy, element } from "./dom.js";
import { PAGE_ROWS } from "./episode-table.js";
import { forgetFigures, watchFigures } from "./figures.js";
import { explainScore } from "./scoring.js";
import { transcriptOf } from "./transcripts.js";
import { spell } from "./values.js";

const STEP_BY_KEY = { j: 1, k: -1 };

export class EpisodeView {
  constructor(selection, table) {
    Object.assign(this, { selection, table, dialog: byId("episode"), body: byId("episode-body") });
    byId("to-transcript").addEventListener("click", () => this.body.querySelector(".step").scrollIntoView());
    byId("copy-link").addEventListener("click", ({ target }) => copy(target, location.href, "Copy the address"));
    byId("close-episode").addEventListener("click", () => this.leave());
    byId("previous-episode").addEventListener("click", () => this.step(-1));
    byId("next-episode").addEventListener("click", () => this.step(1));
    this.dialog.addEventListener("mousedown", ({ target }) => target === this.dialog && this.leave());
    // The browser closes it itself on Escape.
    this.dialog.addEventListener("close", () => !this.dialog.open && address().has("episode") && this.leave());
    this.dialog.addEventListener("keydown", (event) => {
      const modified = event.ctrlKey || event.metaKey || event.altKey;
      if (Object.hasOwn(STEP_BY_KEY, event.key) && !modified) this.step(STEP_BY_KEY[event.key]);
    });
  }

  leave() {
    go({ episode: null, repeat: null, of: null });
  }

  step(by) {
    const position = this.position + by;
    const row = this.position >= 0 && this.selection.matching[position];
    const page = Math.floor(position / PAGE_ROWS) + 1;
    if (row) go({ ...this.selection.nameOf(row), page: page > 1 ? page : null }, { replace: true });
  }

  follow(state) {
    const [before, row] = [this.row, state.has("episode") && this.selection.named(state)];
    this.row = row;
    this.position = this.selection.matching.indexOf(row);
    if (!state.has("episode")) {
      this.shown = null;
      this.dialog.close();
      if (before && state.get("at") === "episodes") this.table.focus(before);
      return;
    }
    this.drawHeader(row, state.get("episode"));
    // A run that grows is read again, which is no reason to draw the same episode again.
    const shown = JSON.stringify(row ? [row.run, row.task, row.repeat, row.score, row.seconds] : state.get("episode"));
    if (shown !== this.shown) this.drawBody(row, (this.shown = shown));
    if (!this.dialog.open) this.dialog.showModal();
  }

  drawHeader(row, task) {
    const { runs, matching } = this.selection;
    const place = this.position >= 0 && `${spell(this.position + 1)} of ${spell(matching.length)}`;
    const about = row ? [runs[row.run].name, row.group !== task && row.group, `repeat ${row.repeat}`, place] : [];
    byId("episode-title").textContent = task;
    byId("episode-subtitle").textContent = about.filter(Boolean).join(" \u00b7 ");
    byId("previous-episode").ariaDisabled = this.position <= 0;
    byId("next-episode").ariaDisabled = this.position < 0 || this.position === matching.length - 1;
  }

  async drawBody(row, shown) {
    const { body, selection: { runs, columns } } = this;
    const focused = body.contains(document.activeElement);
    forgetFigures(body);
    body.replaceChildren(row
      ? explainScore(row, runs[row.run], columns)
      : element("p", { className: "notice" }, "This page has no such episode."));
    body.scrollTop = 0;
    if (focused) body.focus();
    if (!row) return;
    body.dataset.export = `${runs[row.run].folder} ${row.task}${row.repeat ? ` ${row.repeat}` : ""}`;
    body.ariaBusy = true;
    const transcript = await transcriptOf(row);
    if (shown !== this.shown || body.children.length > 1) return;
    body.append(transcript);
    body.ariaBusy = false;
    byId("to-transcript").hidden = !body.querySelector(".panels ~ .step");
    watchFigures(body);
  }
}
