// The state of the page, which lives in its address: #filter=score<0.5&sort=-score&episode=wine
// Controls only change the address. What is shown follows from it, so a link shows the same.

import { byId } from "./dom.js";

const NO_SELECTION = { filter: null, result: null, run: null, page: null, episode: null, repeat: null, of: null };
const followers = [];

function parseHash(hash) {
  const text = hash.replace(/^#/, "");
  return new URLSearchParams(text && !text.includes("=") ? `at=${text}` : text);
}

export const address = () => parseHash(location.hash);

/** The address with some parts changed. A part that is null or empty is left out. */
export function addressWith(changes) {
  const state = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value == null || value === "") state.delete(name);
    else state.set(name, value);
  }
  return `#${state}`;
}

/** Change the address. With `replace`, Back does not return to the one before. */
export function go(changes, { replace = false } = {}) {
  const target = addressWith(changes);
  if (target !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", target);
  followAddress();
}

export const onAddress = (follower) => followers.push(follower);
export const followAddress = () => followers.forEach((follower) => follower(address()));

/** Scroll to the part of the page that the address names. */
export function reveal({ focus = false } = {}) {
  const place = byId(address().get("at"));
  place?.scrollIntoView();
  if (place && focus) {
    place.tabIndex = -1;
    place.focus({ preventScroll: true });
  }
}

/** Follow a link within the page. One to some episodes replaces any selection of others. */
export function followLink(hash) {
  const changes = Object.fromEntries(parseHash(hash));
  if ("episode" in changes) return go(changes);
  const place = byId(changes.at);
  if (place?.matches("details")) place.open = true;
  go("filter" in changes ? { ...NO_SELECTION, ...changes } : changes);
  reveal({ focus: true });
}

addEventListener("popstate", followAddress);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  followLink(link.hash);
});
