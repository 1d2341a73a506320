// Elements from plain values. A string is always text, so nothing that a user wrote can become markup.
const CONTROLS = "button, a, input, select, summary, [role=button]";

/** `h("p.note", {title: "…", onclick}, ...children)`. The attributes may be left out, and so are false children. */
export const h = (name, ...rest) => build("http://www.w3.org/1999/xhtml", name, rest);
export const svg = (name, ...rest) => build("http://www.w3.org/2000/svg", name, rest);

function build(namespace, name, children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElementNS(namespace, tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null && (value !== false || key.startsWith("aria-"))) element.setAttribute(key, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Replace an element's children. The keyboard's focus stays on the control of the same name, or else on the parent. */
export function fill(parent, ...children) {
  const name = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...present(children));
  if (!focused || focused === document.activeElement) return;
  const same = [...parent.querySelectorAll(CONTROLS)].find((control) => name(control) === name(focused));
  (same ?? parent.closest("[tabindex]"))?.focus({ preventScroll: true });
}

/** The second click of a double click is ignored, since it might land on the next position's move. */
export function button(content, action, classes = "", attributes = {}) {
  const onclick = (event) => event.detail < 2 && action();
  return h(`button${classes}`, { type: "button", onclick, ...attributes }, content);
}

/** `submit` gets the fields by name, and the form's `FormData` for those that repeat. */
export function form(classes, submit, ...children) {
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    const data = new FormData(element, event.submitter);
    element.ariaBusy = true;
    try {
      await submit(Object.fromEntries(data), data);
    } finally {
      element.ariaBusy = null;
    }
  }
  const element = h(`form${classes}`, { onsubmit }, children);
  return element;
}

export const field = (label, control) => h("label.field", h("span", label), control);

export function select(name, choices, chosen) {
  const options = choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", { name }, options);
}

/** The first cell of each row is its heading. */
export function table(caption, headings, rows) {
  const row = ([first, ...cells]) => h("tr", h("th", { scope: "row" }, first), cells.map((cell) => h("td", cell)));
  const head = h("thead", h("tr", headings.map((heading) => h("th", { scope: "col" }, heading))));
  return h("div.scrolls", h("table", caption && h("caption", caption), head, h("tbody", rows.map(row))));
}
