// Laying a tile: choose a hex, choose a tile, turn it, and lay it.
import { call } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { forints } from "../../lib/words.js";
import { parseDrawing } from "../map.js";
import { payments } from "./turn.js";

const distinct = (items) => [...new Set(items)];

export function track(turn) {
  const { map, view } = turn;
  const lays = turn.take("layTile");
  const hexes = distinct(lays.map((lay) => lay.hex));
  const element = h("div.stack", h("p.hint", lays.length ? "Choose one of the outlined hexes on the map." : "No tile can be laid."));
  let latest = null;

  function offer(chosen, turnTile) {
    map.offer(
      hexes.map((hex) => ({
        hex,
        label: `Build on ${turn.place(hex)}`,
        isChosen: hex === chosen,
        choose: hex === chosen ? turnTile : () => choose(hex),
      })),
    );
  }

  async function choose(hex) {
    latest = hex;
    const drawn = await call("DrawingService/DrawLays", { gameId: view.gameId, atVersion: view.version, hex });
    if (turn.isOver || latest !== hex) return;
    show(hex, drawn.lays, drawn.lays[0]);
    element.querySelector("[aria-pressed=true]").focus({ preventScroll: true });
  }

  /** `drawings` are of every tile and rotation that fits the hex, and `current` is the one being tried. */
  function show(hex, drawings, current) {
    const rotations = drawings.filter(({ tile }) => tile === current.tile);
    const turnTile = () => show(hex, drawings, rotations[(rotations.indexOf(current) + 1) % rotations.length]);
    const legalAs = ({ tile, rotation }) => lays.filter((lay) => lay.hex === hex && lay.tile === tile && lay.rotation === rotation);
    const tiles = distinct(drawings.map(({ tile }) => tile)).map((tile) => {
      const isCurrent = tile === current.tile;
      const drawing = isCurrent ? current : drawings.find((each) => each.tile === tile);
      const onclick = isCurrent ? turnTile : () => show(hex, drawings, drawing);
      const attributes = { "aria-label": `Tile ${tile}`, "aria-pressed": isCurrent, onclick };
      return h("button.tile", attributes, parseDrawing(drawing.svg), h("small", `${view.position.tilesLeft[tile]} left`));
    });
    const legal = legalAs(current);
    const turning = { "aria-label": "Turn the tile", disabled: rotations.length < 2, onclick: turnTile };
    fill(
      element,
      h("h3", turn.place(hex)),
      h("div.tiles", tiles),
      h(
        "div.row",
        h("button", turning, `↻ Turn (${rotations.indexOf(current) + 1} of ${rotations.length})`),
        legal.map((lay) => turn.button(lay, `Lay${lay.supporter ? ` with ${lay.supporter}` : ""} · ${lay.cost ? forints(lay.cost) : "free"}`, ".primary")),
      ),
      h("p.hint", payments(legal[0])),
    );
    map.preview(hex, current.svg);
    offer(hex, turnTile);
  }

  offer();
  map.approach(hexes);
  return element;
}
