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
  const rows = view.suggestedRuns.map((suggested, place) => {
    const { cars, routes, total, cost, netGain, moves } = suggested;
    const name = cars.length ? `with ${cars.join(" + ")}` : "with no rail car";
    const look = () => draw(place);
    const summary = [
      h("span", h("b", forints(total)), ` ${name}`),
      cost > 0 && h("small", `Pay ${forints(cost)} for ${cars.length > 1 ? "the cars" : "the car"}: `, h("b", `${signed(netGain)} Ft`), " net"),
      h("span.legs", routes.map((route, number) => leg(turn, route, number))),
    ];
    return h(
      "li",
      { onpointerenter: look, onfocusin: look },
      button(summary, look, ".summary"),
      button("Run", () => turn.play(...moves), place ? "" : ".primary", { "aria-label": `Run ${name} for ${forints(total)}` }),
    );
  });

  function draw(chosen) {
    rows.forEach((row, place) => (row.ariaCurrent = place === chosen));
    if (!turn.isOver) map.trace(view.suggestedRuns[chosen].routes);
  }

  draw(0);
  map.approach(view.suggestedRuns[0].routes.flatMap((route) => route.hexes));
  return h("ol.runs", rows);
}

function leg({ components }, { train: stops, hexes, revenue, subsidy }, number) {
  const name = (hex) => components.hexes.find(({ id }) => id === hex).name || hex;
  const ends = `${name(hexes[0])} – ${name(hexes.at(-1))}, ${revenue}${subsidy ? ` + ${subsidy}` : ""}`;
  return h("small", h(`span.swatch.route-${number}`), train(stops), ends);
}
