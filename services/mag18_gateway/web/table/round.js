// Where the game stands: the round, the phase, and the order in which the companies operate.
import { h } from "../lib/dom.js";
import { word } from "../lib/words.js";
import { token } from "./tokens.js";

export function roundBar({ position }) {
  if (!position) return null;
  const { roundName, operatingRound, operatingRounds, operatingOrder, company, lastTurn } = position;
  const phase = word(position.phase, "PHASE");
  const place = (each) => h("li", { "aria-current": each === company && "step" }, token(each));
  return [
    h("h1", roundName, operatingRound > 0 && operatingRounds > 1 && h("small", ` of ${operatingRounds}`)),
    h(`span.tag.${phase}`, `${phase} phase`),
    position.round === "ROUND_OVER" ? h("span.tag", "game over") : lastTurn && h("span.tag", `ends with turn ${lastTurn}`),
    company && h("ol.order", { "aria-label": "Operating order" }, operatingOrder.map(place)),
  ];
}
