// Net worth and share prices, round by round. Each line ends in its own name, and its figures are in a table too.
import { call } from "../lib/api.js";
import { fill, h, svg, table } from "../lib/dom.js";
import { latestOnly } from "../lib/timing.js";
import { stationId } from "./tokens.js";

const [WIDTH, HEIGHT] = [380, 210];
const [LEFT, RIGHT, TOP, BOTTOM] = [40, 296, 12, 186];
const LABEL_HEIGHT = 13;
const SEAT_COLOURS = ["#1d3f8f", "#b3202c", "#0f6b3c", "#6a2c91", "#b34d00", "#00707d"];
const DASHES = ["none", "7 3", "2 3", "9 3 2 3"];

export function chartsPanel(game) {
  const element = h("div.stack");
  const update = latestOnly(async () => {
    const { rounds } = await call("ExportService/GetSeries", { gameId: game.id });
    if (!rounds.length) return fill(element, h("p.hint", "The charts begin with the game."));
    const worths = game.head.seats.map(({ name }, index) => ({
      name,
      colour: SEAT_COLOURS[index],
      values: rounds.map((round) => round.netWorths[index]),
    }));
    const prices = game.components.majors.map(({ id }) => ({
      name: id,
      colour: document.querySelector(`#${stationId(id)} circle`)?.getAttribute("fill"),
      values: rounds.map((round) => round.sharePrices.find(({ major }) => major === id).price),
    }));
    const names = rounds.map(({ roundName }) => roundName);
    fill(element, chart("Net worth", names, worths), chart("Share prices", names, prices));
  });
  return { element, update };
}

function chart(title, rounds, lines) {
  const ticks = ticksUpTo(Math.max(...lines.flatMap((line) => line.values)));
  const x = (index) => LEFT + ((RIGHT - LEFT) * index) / Math.max(rounds.length - 1, 1);
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * value) / ticks.at(-1);
  const grid = ticks.map((tick) => [
    svg("path.grid", { d: `M${LEFT},${y(tick)}H${RIGHT}` }),
    svg("text", { x: LEFT - 5, y: y(tick) + 4, "text-anchor": "end" }, tick),
  ]);
  const axis = rounds.map(
    (round, index) =>
      index % Math.ceil(rounds.length / 5) === 0 && svg("text", { x: x(index), y: HEIGHT - 8, "text-anchor": "middle" }, round),
  );
  const ranked = lines.map((line, index) => ({ ...line, dashes: DASHES[index % DASHES.length], end: y(line.values.at(-1)) }));
  ranked.sort((a, b) => a.end - b.end);
  let above = -Infinity;
  const drawn = ranked.map(({ name, colour, values, dashes, end }, place) => {
    above = Math.min(Math.max(end, above + LABEL_HEIGHT), BOTTOM - LABEL_HEIGHT * (ranked.length - 1 - place));
    const points = values.map((value, index) => `${x(index)},${y(value)}`).join(" ");
    return [
      svg("polyline", { points, stroke: colour, "stroke-dasharray": dashes }),
      svg("path", { d: `M${x(values.length - 1)},${end}L${RIGHT + 12},${above}`, stroke: colour }),
      svg("circle", { cx: RIGHT + 12, cy: above, r: 3, fill: colour }),
      svg("text.name", { x: RIGHT + 18, y: above + 4 }, name),
    ];
  });
  const rows = rounds.map((round, index) => [round, ...lines.map((line) => line.values[index])]);
  return h(
    "figure.chart",
    h("figcaption", title),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title }, grid, axis, drawn),
    h("details", h("summary", "As a table"), table(null, ["Round", ...lines.map((line) => line.name)], rows)),
  );
}

/** Round numbers from 0, of which the last is the first to reach `most`. */
function ticksUpTo(most) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most, 50) / 5));
  const step = [1, 2, 2.5, 5, 10].map((factor) => factor * unit).find((each) => 5 * each >= most);
  return Array.from({ length: Math.ceil(Math.max(most, 1) / step) + 1 }, (_, index) => index * step);
}
