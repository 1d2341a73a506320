// Panels of which one shows at a time. A panel is `{element, update}`, and is updated only while it shows.
import { h } from "../lib/dom.js";

export function tabs(panels) {
  const names = Object.keys(panels);
  const buttons = Object.fromEntries(names.map((name) => [name, h("button", { role: "tab", onclick: () => show(name) }, name)]));
  const body = h("div.panel", { role: "tabpanel", tabindex: 0 });
  let shown;

  function show(name) {
    shown = name;
    for (const [each, tab] of Object.entries(buttons)) {
      Object.assign(tab, { ariaSelected: each === name, tabIndex: each === name ? 0 : -1 });
    }
    buttons[name].querySelector(".tag")?.remove();
    body.ariaLabel = name;
    body.replaceChildren(panels[name].element);
    body.scrollTop = 0;
    panels[name].update();
  }

  function onkeydown({ key }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    show(names.at((names.indexOf(shown) + step) % names.length));
    buttons[shown].focus();
  }

  /** Say that a hidden panel has news. */
  function flag(name) {
    if (name !== shown) buttons[name].replaceChildren(name, h("span.tag", "new"));
  }

  show(names[0]);
  const element = h("section.tabs", h("div", { role: "tablist", onkeydown }, Object.values(buttons)), body);
  return { element, flag, update: () => panels[shown].update() };
}
