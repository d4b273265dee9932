// Small helpers. Text only ever enters the page as text nodes and attribute values.

const actions = new WeakMap(); // of buttons: the page's one click listener looks them up

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value != null) made.setAttribute(name, value);
  made.append(...children.flat().filter(Boolean));
  return made;
}

function button(content, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, content);
  actions.set(made, action);
  return made;
}

// Replaces the children, and keeps the focus on the button with the same `data-key`.
function refill(container, children) {
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  container.replaceChildren(...children.flat().filter(Boolean));
  if (!focused || focused === container) return;
  const same = [...container.querySelectorAll("[data-key]")].find((each) => each.dataset.key === focused.dataset.key);
  (same ?? container).focus({ preventScroll: true });
}

const percent = (score) => `${Math.round(score * 100)}%`;
const amount = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// How many of the sorted items have a key of at most `value`.
function countUpTo(items, value, keyOf = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}
