// Sorting the tables that are whole in the page. One with a key keeps its order in the address.

import { go, onAddress } from "./address.js";
import { order } from "./values.js";

const firstOrder = new WeakMap();

/** Read an order such as "-score" as a column's name, and 1 or -1 for the direction. */
export const parseOrder = (text) => (text?.startsWith("-") ? [text.slice(1), -1] : [text, 1]);
export const nextOrder = (heading, name) => (heading.ariaSort === "ascending" ? `-${name}` : name);
export const ariaSort = (direction) => (direction > 0 ? "ascending" : "descending");

function sortTable(table, wanted) {
  if ((table.dataset.order ?? "") === wanted) return;
  table.dataset.order = wanted;
  const [body, headings] = [table.tBodies[0], [...table.tHead.rows[0].cells]];
  if (!firstOrder.has(table)) firstOrder.set(table, [...body.rows]);
  const [number, direction] = parseOrder(wanted);
  const column = Number(number) - 1;
  headings.forEach((heading, index) => (heading.ariaSort = index === column ? ariaSort(direction) : null));
  const valueOf = (row) => {
    const { dataset, textContent } = row.cells[column];
    if (dataset.value === undefined) return textContent;
    return dataset.value === "" ? null : Number(dataset.value);
  };
  const rows = firstOrder.get(table);
  body.append(...(headings[column] ? rows.toSorted((a, b) => order(valueOf(a), valueOf(b), direction)) : rows));
}

onAddress((state) => {
  for (const table of document.querySelectorAll(".sortable[data-key]")) {
    sortTable(table, state.get(`sort.${table.dataset.key}`) ?? "");
  }
});

document.addEventListener("click", ({ target }) => {
  const heading = target.closest(".sortable thead th");
  if (!heading) return;
  const [table, wanted] = [heading.closest("table"), nextOrder(heading, `${heading.cellIndex + 1}`)];
  if (table.dataset.key) go({ [`sort.${table.dataset.key}`]: wanted });
  else sortTable(table, wanted);
});
