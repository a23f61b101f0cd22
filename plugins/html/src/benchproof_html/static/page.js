// The start of everything.

import { address, followAddress, onAddress, reveal } from "./address.js";
import { byId, copy } from "./dom.js";
import { EpisodeTable } from "./episode-table.js";
import { EpisodeView } from "./episode-view.js";
import { toggleData } from "./figure-data.js";
import { drawAll, watchFigures } from "./figures.js";
import { stayLive } from "./live.js";
import { unfoldRuns } from "./open-runs.js";
import { saveFigure } from "./saving.js";
import { Selection } from "./selection.js";
import { startShelf } from "./shelf.js";
import { startTheme } from "./theme.js";

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-action]");
  const action = button?.dataset.action;
  if (action === "copy") {
    getSelection().selectAllChildren(button.previousElementSibling);
    copy(button, button.previousElementSibling.textContent, "Selected");
  } else if (action === "data") toggleData(button.closest(".figure"), button);
  else if (action) saveFigure(button.closest(".figure"), action);
});

async function startEpisodes() {
  const selection = new Selection();
  await selection.load();
  const table = new EpisodeTable(selection);
  const view = new EpisodeView(selection, table);
  onAddress((state) => {
    selection.follow(state);
    table.draw(state);
    view.follow(state);
  });
  return selection;
}

startTheme(drawAll);
if (byId("shelf")) startShelf(byId("shelf"));
const episodes = byId("episodes") && (await startEpisodes());
unfoldRuns(address(), { arriving: true });
watchFigures(document);
followAddress();
reveal();

if (document.documentElement.dataset.version) {
  stayLive(() => unfoldRuns(address()), async () => {
    await episodes?.load();
    followAddress();
  });
}
