// Getting an episode's transcript: from the page itself, or from the viewer that served the page.

import { blocksOf, unpack } from "./blocks.js";
import { byId, element } from "./dom.js";
import { unique } from "./values.js";

const missing = (reason) => element("p", { className: "notice plain" }, reason);

async function fetchedMarkup({ run, task, repeat }) {
  const names = unique(new URLSearchParams(location.search).getAll("run"));
  const reply = await fetch(`/episode?${new URLSearchParams({ run: names[run], task, repeat })}`);
  if (!reply.ok) throw new Error(await reply.text());
  return reply.text();
}

async function embeddedMarkup({ transcript: [block, index] }) {
  return JSON.parse(await unpack(blocksOf("transcripts")[block]))[index];
}

export async function transcriptOf(row) {
  if (!row.transcript) return missing("This page does not hold this transcript. The note above the table says why.");
  try {
    // Markup that the page's own templates wrote, and so escaped.
    const innerHTML = await (row.transcript === true ? fetchedMarkup(row) : embeddedMarkup(row));
    const transcript = element("div", { innerHTML });
    for (const image of transcript.querySelectorAll("img[data-image]")) {
      image.src = byId(`image-${image.dataset.image}`).textContent;
    }
    return transcript;
  } catch (error) {
    return missing(`The transcript could not be loaded. ${error.message}`);
  }
}
