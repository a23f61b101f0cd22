// The table of episodes, which holds one page of rows at a time, and the view of one episode.

const PAGE_ROWS = 20;
const COMPARISON = /^(.+?)(<=|>=|<|>|=)(-?\.?\d.*)$/;
const HOLDS = {
  "<": (a, b) => a < b, ">": (a, b) => a > b, "<=": (a, b) => a <= b, ">=": (a, b) => a >= b, "=": (a, b) => a === b,
};
const TONES = { passed: "good", "not passed": "", excluded: "", "agent failure": "warning", "infrastructure error": "bad" };
const FORMATS = {
  cost: { show: ({ cost }) => (cost == null ? ABSENT : `$${cost.toFixed(4)}`) },
  seconds: { show: ({ seconds }) => seconds?.toFixed(3) ?? ABSENT },
};
const own = (record, name) => (Object.hasOwn(record, name) ? record[name] : undefined);

function resultOf(row) {
  if (row.status !== "ok") return row.status.replace("_", " ");
  if (row.excluded) return "excluded";
  return row.passed ? "passed" : "not passed";
}

const resultBadge = (row) => element("span", { className: `badge ${TONES[resultOf(row)]}` }, resultOf(row));

function columnsFor(rows, { runs, shown }) {
  const any = (key) => rows.some((row) => row[key] != null);
  const plain = (name, visible, more) => ({ name, visible, value: (row) => row[name], ...more });
  const keysOf = (field) => {
    const names = new Set();
    for (const row of rows) for (const name in row[field]) names.add(name);
    return [...names].sort();
  };
  const meter = (row) => element("span", { className: "scored" },
    element("meter", { value: row.score, ariaHidden: "true" }), row.score.toFixed(3));
  return [
    plain("task", true, { fixed: true }),
    plain("score", true, { show: meter }),
    { name: "result", visible: true, value: resultOf, show: resultBadge },
    { name: "run", visible: runs.length > 1, value: (row) => runs[row.run] },
    plain("group", rows.some((row) => row.group !== row.task)),
    plain("repeat", rows.some((row) => row.repeat > 0)),
    plain("failure", any("failure")),
    ...(any("retried_after") ? [plain("retried_after", true)] : []),
    ...keysOf("metrics").map((name) => (
      { name, visible: shown.includes(name), value: (row) => own(row.metrics, name) })),
    ...keysOf("labels").map((name) => ({ name, visible: false, value: (row) => own(row.labels, name) })),
    ...["calls", "tokens", "cost", "seconds"].filter(any).map((name) => plain(name, true, FORMATS[name])),
  ].map((column) => {
    const numeric = rows.some((row) => typeof column.value(row) === "number");
    const whole = !numeric || rows.every((row) => Number.isInteger(column.value(row) ?? 0));
    return { show: (row) => spellAlike(column.value(row), whole), ...column, numeric };
  });
}

class EpisodeTable {
  constructor(rows, description) {
    this.rows = rows;
    this.runs = description.runs;
    this.columns = columnsFor(rows, description);
    this.viewer = new EpisodeViewer(this);
    this.table = byId("episode-table");
    const results = unique(rows.map(resultOf));
    byId("result").append(...results.map((name) => new Option(name, name)));
    byId("run").append(...this.runs.map((name, index) => new Option(name, index)));
    for (const id of ["search", "result", "run"]) byId(id).addEventListener("input", () => this.filter());
    byId("column").addEventListener("change", ({ target }) => {
      this.columns[target.value].visible = !this.columns[target.value].visible;
      this.drawHeadings();
      this.turnTo(this.page);
    });
    byId("previous-page").addEventListener("click", () => this.turnTo(this.page - 1));
    byId("next-page").addEventListener("click", () => this.turnTo(this.page + 1));
    this.drawHeadings();
    this.filter();
  }

  drawHeadings() {
    const headings = this.columns.filter((column) => column.visible).map((column) => {
      const heading = element("th", { scope: "col", className: column.numeric ? "number" : "" });
      const onclick = () => {
        const direction = toggleSort(heading);
        this.rows.sort((a, b) => order(column.value(a), column.value(b), direction));
        this.filter();
      };
      heading.append(element("button", { onclick }, column.name));
      return heading;
    });
    this.table.tHead.replaceChildren(element("tr", {}, ...headings));
    const choices = this.columns.flatMap((column, index) => (
      column.fixed ? [] : [new Option(`${column.visible ? "Hide" : "Show"} ${column.name}`, index)]));
    byId("column").replaceChildren(new Option("Columns", ""), ...choices);
  }

  /** A word is a comparison such as score<0.5 if it names a column, and otherwise text to find. */
  test(word) {
    const [, name, sign, number] = COMPARISON.exec(word) ?? [];
    const column = this.columns.find((each) => each.numeric && each.name.toLowerCase() === name);
    if (column && !Number.isNaN(Number(number))) {
      return (row) => column.value(row) != null && HOLDS[sign](column.value(row), Number(number));
    }
    return (row) => {
      const labels = [...Object.values(row.labels), ...Object.values(row.metrics).filter((each) => typeof each === "string")];
      row.text ??= [row.task, row.group, row.failure, row.message, ...labels].join("\n").toLowerCase();
      return row.text.includes(word);
    };
  }

  filter() {
    const query = byId("search").value.toLowerCase().replace(/\s*(<=|>=|<|>|=)\s*(?=-?\.?\d)/g, "$1");
    const tests = query.split(/\s+/).filter(Boolean).map((word) => this.test(word));
    const [result, run] = [byId("result").value, byId("run").value];
    if (result) tests.push((row) => resultOf(row) === result);
    if (run) tests.push((row) => row.run === Number(run));
    this.matching = this.rows.filter((row) => tests.every((test) => test(row)));
    this.turnTo(0);
  }

  turnTo(page) {
    this.page = page;
    const start = page * PAGE_ROWS;
    const rows = this.matching.slice(start, start + PAGE_ROWS);
    this.table.tBodies[0].replaceChildren(...rows.map((row, index) => this.drawRow(row, start + index)));
    const filtered = this.matching.length < this.rows.length ? `, filtered from ${spell(this.rows.length)}` : "";
    const range = `${spell(start + 1)}\u2013${spell(start + rows.length)} of ${spell(this.matching.length)}`;
    byId("count").textContent = (rows.length ? range : "No episodes") + filtered;
    byId("previous-page").disabled = page === 0;
    byId("next-page").disabled = start + PAGE_ROWS >= this.matching.length;
  }

  drawRow(row, position) {
    const cells = this.columns.filter((column) => column.visible).map((column) => {
      if (column.fixed) return element("th", { scope: "row" }, element("button", { className: "link" }, row.task));
      return element("td", { className: column.numeric ? "number" : "" }, column.show(row));
    });
    return element("tr", { onclick: () => this.viewer.open(position) }, ...cells);
  }
}

class EpisodeViewer {
  constructor(table) {
    this.table = table;
    this.dialog = byId("episode");
    this.blocks = document.querySelectorAll("[data-block=transcripts]");
    byId("to-transcript").addEventListener("click", () => this.dialog.querySelector(".step").scrollIntoView());
    byId("close-episode").addEventListener("click", () => this.dialog.close());
    byId("previous-episode").addEventListener("click", () => this.open(this.position - 1));
    byId("next-episode").addEventListener("click", () => this.open(this.position + 1));
    this.dialog.addEventListener("mousedown", ({ target }) => target === this.dialog && this.dialog.close());
    this.dialog.addEventListener("keydown", (event) => {
      const step = { j: 1, k: -1 }[event.key];
      if (step && !event.ctrlKey && !event.metaKey && !event.altKey) this.open(this.position + step);
    });
    this.dialog.addEventListener("close", () => {
      table.turnTo(Math.floor(this.position / PAGE_ROWS));
      table.table.tBodies[0].rows[this.position % PAGE_ROWS]?.querySelector("button").focus();
    });
  }

  async open(position) {
    const row = this.table.matching[position];
    if (!row) return;
    this.position = position;
    const transcript = await this.transcript(row);
    if (position !== this.position) return;
    const place = `${spell(position + 1)} of ${spell(this.table.matching.length)}`;
    byId("episode-title").textContent = row.task;
    byId("episode-subtitle").textContent = [this.table.runs[row.run], row.group, `repeat ${row.repeat}`, place].join(" \u00b7 ");
    const body = byId("episode-body");
    forgetFigures(body);
    body.replaceChildren(...this.facts(row), transcript);
    byId("to-transcript").hidden = !body.querySelector(".panels ~ .step");
    if (!this.dialog.open) this.dialog.showModal();
    if (!this.dialog.contains(document.activeElement)) body.focus();
    body.scrollTop = 0;
    watchFigures(body);
  }

  facts(row) {
    const costs = ["calls", "tokens", "cost", "seconds"].map((name) => [name, row[name]]);
    const pairs = [...Object.entries(row.metrics), ...Object.entries(row.labels), ...costs]
      .filter(([, value]) => value != null)
      .map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, spell(value))));
    const score = element("p", { className: "result" }, element("strong", {}, row.score.toFixed(3)), resultBadge(row));
    const facts = element("div", { className: "panel" }, score, element("dl", { className: "metrics" }, ...pairs));
    const notice = (...words) => element("p", { className: "notice" }, ...words);
    return [
      row.failure && notice(element("strong", {}, `${row.failure}: `), row.message),
      row.retried_after && notice(`Played again, after ${row.retried_after}. This is the last attempt.`),
      facts,
    ].filter(Boolean);
  }

  async transcript(row) {
    if (!row.transcript) {
      const reason = "This page does not hold this transcript. The note above the table says why.";
      return element("p", { className: "notice plain" }, reason);
    }
    const [block, index] = row.transcript;
    // Markup that the page's own templates wrote, and so escaped.
    const transcript = element("div", { innerHTML: JSON.parse(await unpack(this.blocks[block]))[index] });
    for (const image of transcript.querySelectorAll("img[data-image]")) {
      image.src = byId(`image-${image.dataset.image}`).textContent;
    }
    return transcript;
  }
}

async function startEpisodes(section) {
  const blocks = await Promise.all([...document.querySelectorAll("[data-block=rows]")].map(unpack));
  const description = JSON.parse(section.querySelector("script").textContent);
  new EpisodeTable(blocks.flatMap((text) => JSON.parse(text)), description);
}
