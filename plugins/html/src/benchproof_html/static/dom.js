// Finding and making elements.

export const byId = (id) => document.getElementById(id);

/** Make an element. Strings among its children are text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Replace part of the page, and give the focus to whatever takes the place of what had it. */
export function keepingFocus(find, replace) {
  const controls = () => [...find().querySelectorAll("a, button, input, summary, [tabindex]")];
  const position = controls().indexOf(document.activeElement);
  replace();
  controls()[position]?.focus({ preventScroll: true });
}

/** Put text on the clipboard, and say on the button whether that worked. */
export async function copy(button, text, otherwise) {
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    button.textContent = otherwise;
  }
  setTimeout(() => (button.textContent = label), 2000);
}
