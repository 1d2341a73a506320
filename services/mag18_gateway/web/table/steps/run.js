// Running: the best run for each set of rail cars, a click each, or routes picked by hand.
import { button, fill, h } from "../../lib/dom.js";
import { forints, signed } from "../../lib/words.js";
import { train } from "../tokens.js";
import { byHand } from "./by_hand.js";

export function run(turn) {
  const { map, memory, view } = turn;
  const [cars, best] = [turn.take("buyRailCar"), turn.take("runBest")];
  const element = h("div.stack");

  function show(isByHand) {
    memory.isByHand = isByHand;
    map.offer([]);
    const other = button(isByHand ? "Back to the best runs" : "Pick routes by hand", () => show(!isByHand), ".quiet");
    const plainly = (moves) => h("div.row", moves.map((legal) => turn.button(legal)));
    if (isByHand) fill(element, byHand(turn), plainly([...cars, ...best]), other);
    else if (view.suggestedRuns.length) fill(element, suggestions(turn), other);
    else fill(element, h("p.hint", "Working out the best runs…"), plainly(best), other);
  }

  show(memory.isByHand);
  return element;
}

function suggestions(turn) {
  const { map, view } = turn;
  const legs = h("div.legs");
  const rows = view.suggestedRuns.map(({ cars, total, cost, netGain, moves }, place) => {
    const name = cars.join(" + ") || "no rail car";
    const look = () => draw(place);
    const gain = cost > 0 && h("small", `costs ${cost}, `, h("b", signed(netGain)), " net");
    return h(
      "li",
      { onpointerenter: look, onfocusin: look },
      button([h("b", forints(total)), h("small", name), gain], look, ".summary.offer"),
      button("Run", () => turn.play(...moves), place ? ".small" : ".small.primary", { "aria-label": `Run with ${name}` }),
    );
  });

  function draw(chosen) {
    const { routes } = view.suggestedRuns[chosen];
    rows.forEach((row, place) => (row.ariaCurrent = place === chosen));
    fill(legs, routes.map((route, number) => leg(turn, route, number)));
    if (!turn.isOver) map.trace(routes);
  }

  draw(0);
  map.approach(view.suggestedRuns[0].routes.flatMap((route) => route.hexes));
  return [h("ol.runs", rows), legs];
}

function leg({ components }, { train: stops, hexes, revenue, subsidy }, number) {
  const name = (hex) => components.hexes.find(({ id }) => id === hex).name || hex;
  const ends = `${name(hexes[0])} – ${name(hexes.at(-1))}: ${revenue}${subsidy ? `, and ${subsidy} for the mine` : ""}`;
  return h("small", h(`span.swatch.route-${number}`), train(stops), ends);
}
