// Picking routes hex by hex. The map says where track leads, and the server whether the run is legal.
import { ApiError, call } from "../../lib/api.js";
import { button, fill, h } from "../../lib/dom.js";
import { forints } from "../../lib/words.js";
import { ofMinor, train } from "../tokens.js";

export function byHand(turn) {
  const { map, memory, view, components } = turn;
  const minor = view.position.minors.find((each) => ofMinor(each.minor) === view.position.company);
  const routes = (memory.routes ??= minor.trains.map((stops) => ({ train: stops, hexes: [] })));
  const [list, verdict] = [h("ol.runs"), h("div.row", { role: "status" })];
  const starts = components.hexes.map(({ id }) => id).filter((hex) => map.hasStop(hex) && map.onward(hex).length);
  let active = 0;
  let changes = 0;

  /** Plain track with only one way on is followed without a click. */
  function extend(hex) {
    const { hexes } = routes[active];
    const isNew = !hexes.includes(hex);
    hexes.push(hex);
    const onward = map.onward(hex, hexes.at(-2));
    if (isNew && !map.hasStop(hex) && onward.length === 1) extend(onward[0]);
    else show();
  }

  /** Back to the last hex at which there was a choice. */
  function retreat() {
    const { hexes } = routes[active];
    do hexes.pop();
    while (hexes.length && !map.hasStop(hexes.at(-1)) && map.onward(hexes.at(-1), hexes.at(-2)).length === 1);
    show();
  }

  function row(route, number) {
    const stops = route.hexes.filter((hex) => map.hasStop(hex)).map((hex) => turn.place(hex));
    const text = stops.join(" – ") || (number === active ? "Choose where it starts on the map." : "No route yet.");
    const summary = h("span", h(`span.swatch.route-${number}`), train(route.train), ` ${text}`);
    return h(
      "li",
      { "aria-current": number === active },
      button(summary, () => show((active = number)), ".summary", { "aria-label": `Route ${number + 1}: ${text}` }),
      number === active && stops.length > 0 && h("button.small", { onclick: retreat }, "Step back"),
    );
  }

  function show() {
    const { hexes } = routes[active];
    const next = hexes.length ? map.onward(hexes.at(-1), hexes.at(-2)) : starts;
    const target = (hex) => ({ hex, label: `${hexes.length ? "On to" : "Start at"} ${turn.place(hex)}`, choose: () => extend(hex) });
    fill(list, routes.map(row));
    map.offer(next.map(target));
    map.trace(routes);
    judge();
  }

  async function judge() {
    const change = ++changes;
    const running = structuredClone(routes.filter(({ hexes }) => hexes.length));
    if (running.some(({ hexes }) => hexes.length < 2 || !map.hasStop(hexes.at(-1)))) {
      return fill(verdict, h("p.hint", "Follow the outlined hexes to a stop."));
    }
    fill(verdict, h("p.hint", "Checking…"));
    const request = { gameId: view.gameId, atVersion: view.version, routes: running };
    const content = await call("RouteService/ValueRun", request).then(
      ({ total }) => {
        const label = running.length ? `Run these for ${forints(total)}` : "Run no train";
        return button(label, () => turn.play({ runTrains: { routes: running } }), running.length ? ".primary" : "");
      },
      (error) => (error instanceof ApiError ? h("p.warning", error.message) : Promise.reject(error)),
    );
    if (change === changes) fill(verdict, content);
  }

  show();
  return [list, verdict];
}
