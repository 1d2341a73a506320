// The slider through a game's versions.
import { h } from "../lib/dom.js";

export function historyBar(game) {
  const count = h("span");
  const slider = h("input", { type: "range", min: 1, "aria-label": "History", oninput: () => go(slider.valueAsNumber) });
  const stepper = (sign, label, step) =>
    h("button.quiet", { "aria-label": label, onclick: () => go(slider.valueAsNumber + step) }, sign);
  let wanted = Infinity;
  let visits = 0;

  async function go(version) {
    slider.value = version;
    wanted = slider.valueAsNumber;
    visits += 1;
    await game.visit(wanted).finally(() => (visits -= 1));
  }

  function update() {
    slider.max = game.head.version;
    slider.value = visits ? wanted : game.view.version; // An answer must not pull the thumb back from under the hand.
    count.textContent = `${game.view.version} of ${game.head.version}`;
  }

  const element = h("div.history", stepper("◀", "One step back", -1), slider, stepper("▶", "One step on", 1), count);
  return { element, update };
}
