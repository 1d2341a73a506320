// Choosing a dividend, beside the printed table of what each size does to the price.
import { fill, h } from "../../lib/dom.js";
import { forints, signed } from "../../lib/words.js";
import { nameOf } from "../game.js";

export function dividend(turn) {
  const moves = turn.take("payDividend").sort((a, b) => a.total - b.total);
  const bands = turn.components.dividendMoves;
  const [scale, outcome] = [h("ol.bands", { "aria-label": "How the price moves" }), h("div.stack")];
  const last = moves.length - 1;
  const slider = h("input", { type: "range", "aria-label": "Dividend", max: last, value: last, oninput: show });

  function show() {
    const legal = moves[slider.value];
    const reached = bands.find(({ to = Infinity }) => legal.total <= to);
    const band = (each) => {
      const size = each.to == null ? "more" : each.to ? `to ${each.to}` : "none";
      return h("li", { "aria-current": each === reached }, h("small", size), h("b", signed(each.spaces)));
    };
    const share = ({ payee, amount }) => `${payee.startsWith("seat ") ? nameOf(turn.view, payee.slice(5)) : `the ${payee}`} ${forints(amount)}`;
    slider.ariaValueText = forints(legal.total);
    fill(scale, bands.map(band));
    fill(outcome, turn.button(legal, legal.label, ".primary"), h("p.hint", legal.payments.map(share).join(" · ")));
  }

  show();
  return [slider, h("h3", "Spaces that the price moves"), scale, outcome];
}
