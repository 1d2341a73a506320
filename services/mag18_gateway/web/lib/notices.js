// The two messages that float above any page.
import { button, fill, h } from "./dom.js";

export function showOutage(isOut) {
  document.querySelector("#outage").hidden = !isOut;
}

export function showRefusal(sentence) {
  const dismiss = button("Dismiss", () => showRefusal(null), ".quiet");
  fill(document.querySelector("#refusal"), sentence && h("p", h("span", sentence), dismiss));
}
