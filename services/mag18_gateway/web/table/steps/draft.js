// Picking a minor, a share or a supporter.
import { h } from "../../lib/dom.js";
import { counted, forints } from "../../lib/words.js";
import { ofMinor, token } from "../tokens.js";
import { group } from "./turn.js";

export function draft(turn) {
  const { components, map, view } = turn;
  const card = (cards, wanted) => cards.find(({ id }) => id === wanted);
  const face = (sign, name, note) => [sign, h("span", h("b", name), h("small", note))];

  const minors = turn.take("draftMinor").map((legal) => {
    const { homeHex, terrainTokens, name } = card(components.minors, legal.minor);
    const home = card(components.hexes, homeHex).name.split(" & ")[0];
    const [point, stop] = [() => map.offer([{ hex: homeHex }]), () => map.offer([])];
    const pointing = { onpointerenter: point, onfocus: point, onpointerleave: stop, onblur: stop, title: name };
    const note = terrainTokens ? counted(terrainTokens, "terrain token") : "";
    return turn.button(legal, face(token(ofMinor(legal.minor)), home, note), ".pick", pointing);
  });
  const shares = turn.take("draftShare").map((legal) => {
    const { price } = view.position.majors.find(({ major }) => major === legal.major);
    const title = `Earns from ${card(components.majors, legal.major).earnsFrom}`;
    return turn.button(legal, face(token(legal.major), legal.major, `worth ${forints(price)}`), ".pick", { title });
  });
  const supporters = turn.take("draftSupporter").map((legal) => {
    return turn.button(legal, face(null, legal.supporter, card(components.supporters, legal.supporter).effect), ".pick");
  });
  return [group("A minor", minors), group("A share of a major", shares), group("A supporter", supporters)];
}
