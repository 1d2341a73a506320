// Placing a station: choose a city on the map, and confirm.
import { fill, h } from "../../lib/dom.js";
import { forints } from "../../lib/words.js";
import { payments } from "./turn.js";

export function station(turn) {
  const moves = turn.take("placeStation");
  const inSameCity = (one) => moves.filter(({ hex, city }) => hex === one.hex && city === one.city);
  const cities = moves.filter((legal) => inSameCity(legal)[0] === legal);
  const element = h("div.stack");

  function show(chosen) {
    turn.map.offer(
      cities.map((legal) => ({ hex: legal.hex, city: legal.city, label: name(legal), isChosen: legal === chosen, choose: () => choose(legal) })),
    );
    const confirmations = chosen && inSameCity(chosen).map((legal) => [turn.button(legal, undefined, ".primary"), h("p.hint", payments(legal))]);
    const cheapest = Math.min(...moves.map(({ cost }) => cost));
    fill(element, confirmations ?? h("p.hint", `Choose one of the outlined cities on the map. It costs ${forints(cheapest)}.`));
  }

  function choose(legal) {
    show(legal);
    element.querySelector("button").focus({ preventScroll: true });
  }

  function name({ hex, city }) {
    const isDouble = cities.filter((each) => each.hex === hex).length > 1;
    return `Station in ${turn.place(hex)}${isDouble ? `, city ${city}` : ""}`;
  }

  if (!moves.length) return null;
  show();
  turn.map.approach(cities.map(({ hex }) => hex));
  return element;
}
