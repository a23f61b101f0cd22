// The page's own controls, and the start of everything.

function sortRows(heading) {
  const direction = toggleSort(heading);
  const [body] = heading.closest("table").tBodies;
  const valueOf = (row) => {
    const { dataset, textContent } = row.cells[heading.cellIndex];
    if (dataset.value === undefined) return textContent;
    return dataset.value === "" ? null : Number(dataset.value);
  };
  body.append(...[...body.rows].sort((a, b) => order(valueOf(a), valueOf(b), direction)));
}

async function copyCitation(button) {
  const line = button.previousElementSibling;
  getSelection().selectAllChildren(line);
  try {
    await navigator.clipboard.writeText(line.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function showTheme() {
  byId("theme").textContent = currentTheme() === "dark" ? "Light" : "Dark";
  drawAll();
}

document.addEventListener("click", ({ target }) => {
  const run = target.closest("a[href^='#run-']");
  if (run) byId(run.hash.slice(1)).open = true;
  const button = target.closest("button");
  const action = button?.dataset.action;
  if (button?.closest(".sortable th")) sortRows(button.closest("th"));
  else if (action === "copy") copyCitation(button);
  else if (action === "data") toggleData(button.closest(".figure"), button);
  else if (action) saveFigure(button.closest(".figure"), action);
});
document.addEventListener("toggle", ({ target }) => target.matches(".run") && drawAll(), true);
darkness.addEventListener("change", showTheme);
byId("theme").addEventListener("click", () => {
  document.documentElement.dataset.theme = currentTheme() === "dark" ? "light" : "dark";
  showTheme();
});

showTheme();
if (byId("episodes")) await startEpisodes(byId("episodes"));
watchFigures(document);
