// The map as the server draws it, with what can be clicked laid over it.
import { call } from "../lib/api.js";
import { fill, h, svg } from "../lib/dom.js";
import { latestOnly } from "../lib/timing.js";
import { Zoom } from "./zoom.js";

export const parseDrawing = (text) => new DOMParser().parseFromString(text, "image/svg+xml").documentElement;

export class GameMap {
  #board = svg("g.board");
  #changes = svg("g.changes");
  #preview = svg("g.preview");
  #targets = svg("g.targets");
  #sheet = svg("svg", { tabindex: 0, role: "group", "aria-label": "Map" });
  #zoom = new Zoom(this.#sheet);
  #game;
  #view;
  #drawn = "";
  element = h("section.map", this.#sheet, this.#zoom.buttons);

  constructor(game) {
    this.#game = game;
    this.#sheet.append(this.#board, this.#changes, this.#preview, this.#targets);
  }

  /** Draw a view, with the routes that have just been run. */
  async show(view, routes) {
    if (view === this.#view) return;
    const before = this.#view?.position;
    this.#view = view;
    await this.trace(routes);
    if (before && view.position && !this.#game.past && !document.hidden) this.#markChanges(before, view.position);
  }

  /** Draw these routes in place of any others. The server is asked only if the picture would change. */
  trace = latestOnly(async (valued) => {
    const { gameId, version, position } = this.#view;
    const routes = valued.map(({ train, hexes }) => ({ train, hexes }));
    const picture = JSON.stringify([position?.tiles, position?.stations, position?.phase, position?.minors.length, routes]);
    if (picture === this.#drawn) return;
    const drawing = parseDrawing((await call("DrawingService/DrawBoard", { gameId, atVersion: version, routes })).svg);
    this.#zoom.cover(drawing.viewBox.baseVal);
    this.#board.replaceChildren(asGroup(drawing));
    this.#drawn = picture;
  });

  /** Light up hexes, or cities on them. A target is `{hex, city, label, choose, isChosen}`. */
  offer(targets) {
    fill(this.#targets, targets.map((target) => this.#target(target)));
  }

  /** Lay a drawing of one hex over it, or take the last one away. */
  preview(hex, drawing) {
    fill(this.#preview, hex && svg("g", { transform: this.#place(hex) }, asGroup(parseDrawing(drawing))));
  }

  /** Where the whole map is too small to tap, move in on these hexes. */
  approach(hexes) {
    const origin = (hex) => this.#hex(hex).transform.baseVal.getItem(0).matrix;
    requestAnimationFrame(() => this.#zoom.approach(hexes.map(origin).map(({ e, f }) => ({ x: e, y: f }))));
  }

  hasStop(hex) {
    return this.#hex(hex).querySelector("[data-stop]") !== null;
  }

  /** The hexes to which track leads on from `hex`, for a train that came `from` another, if it did. */
  onward(hex, from) {
    const joins = (this.#hex(hex).dataset.joins?.split(" ") ?? []).map((join) => join.split(","));
    const reached = joins.filter((join) => !from || join.includes(from)).flat();
    return [...new Set(reached)].filter((other) => other !== from);
  }

  #hex(id) {
    return this.#board.querySelector(`[data-hex="${id}"]`);
  }

  #place(hex, city) {
    const parts = [this.#hex(hex), this.#hex(hex).querySelector(`[data-stop="${city}"]`)];
    return parts.map((part) => part?.getAttribute("transform") ?? "").join(" ");
  }

  #outline(hex, name) {
    return svg(`polygon.${name}`, { points: this.#hex(hex).querySelector("polygon").getAttribute("points") });
  }

  /** Bots move in no time, so what has just been built glows for a moment. */
  #markChanges(before, after) {
    const built = (position) => [...position.tiles, ...position.stations].map((each) => JSON.stringify(each));
    const known = new Set(built(before));
    const hexes = new Set(built(after).filter((each) => !known.has(each)).map((each) => JSON.parse(each).hex));
    for (const hex of hexes) {
      const mark = svg("g", { transform: this.#place(hex), onanimationend: () => mark.remove() }, this.#outline(hex, "rim"));
      this.#changes.append(mark);
    }
  }

  #target({ hex, city, label, choose, isChosen = false }) {
    const isOneOfTwo = city != null && this.#hex(hex).querySelectorAll("[data-stop]").length > 1;
    const shape = (name) => (isOneOfTwo ? svg(`circle.${name}`, { r: 18 }) : this.#outline(hex, name));
    function onkeydown(event) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose();
    }
    const control = { role: "button", tabindex: 0, "aria-label": label, "aria-pressed": isChosen, onkeydown };
    const attributes = choose ? { ...control, onclick: () => choose() } : { "pointer-events": "none" };
    return svg("g", { ...attributes, transform: this.#place(hex, city) }, shape("glow"), shape("rim"));
  }
}

/** A document's content, at its own coordinates and with its own fonts. */
function asGroup(drawing) {
  const inherited = [...drawing.attributes].filter(({ name }) => !["xmlns", "viewBox"].includes(name));
  return svg("g", Object.fromEntries(inherited.map(({ name, value }) => [name, value])), [...drawing.children]);
}
