// Keeping a served page up to date. Its parts that are marked data-live are replaced in place.

import { byId, keepingFocus } from "./dom.js";
import { forgetFigures, watchFigures } from "./figures.js";

const PAUSE_MS = 2000;
// A large run is slow to read, and reading it must leave the machine to the run itself.
const PAUSE_PER_WORK = 5;

async function newerPage() {
  const headers = { "If-None-Match": `"${document.documentElement.dataset.version}"` };
  const reply = await fetch(location.pathname + location.search, { headers });
  if (reply.status === 304) return null;
  if (!reply.ok) throw new Error(await reply.text());
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

function replaceParts(page, restore) {
  const scrolled = (part) => [part, ...part.querySelectorAll(".scroll")];
  const top = scrollY;
  document.documentElement.dataset.version = page.documentElement.dataset.version;
  for (const part of page.querySelectorAll("[data-live]")) {
    const old = byId(part.id);
    const offsets = scrolled(old).map((each) => [each.scrollLeft, each.scrollTop]);
    forgetFigures(old);
    keepingFocus(() => byId(part.id), () => {
      old.replaceWith(part);
      restore();
      watchFigures(part);
    });
    scrolled(part).forEach((each, index) => each.scrollTo(...(offsets[index] ?? [0, 0])));
  }
  scrollTo(scrollX, top);
}

/** `restore` puts a new part into the state of the old one. `reload` follows once all are new. */
export async function stayLive(restore, reload) {
  for (let pause = PAUSE_MS; ;) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (document.hidden) continue;
    const started = performance.now();
    try {
      const page = await newerPage();
      if (page) {
        replaceParts(page, restore);
        await reload();
      }
      byId("stale").hidden = true;
    } catch (error) {
      const why = error instanceof TypeError ? "The viewer does not answer." : error.message;
      Object.assign(byId("stale"), { hidden: false, textContent: `This page may be out of date. ${why}` });
    }
    pause = Math.max(PAUSE_MS, PAUSE_PER_WORK * (performance.now() - started));
  }
}
