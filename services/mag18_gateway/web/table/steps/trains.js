// Buying a new train, or another minor's at a price of the buyer's choosing.
import { field, form, h, select } from "../../lib/dom.js";
import { forints } from "../../lib/words.js";
import { nameOf } from "../game.js";
import { train } from "../tokens.js";
import { group } from "./turn.js";

export function buyTrains(turn) {
  const { unsoldTrains } = turn.view.position;
  const fresh = turn.take("buyTrain").map((legal) => {
    const notes = [legal.supporter && `with ${legal.supporter}`, unsoldTrains.includes(legal.train) && "starts a phase"];
    const face = h("span", h("b", forints(legal.cost)), h("small", notes.filter(Boolean).join(", ")));
    return turn.button(legal, [train(legal.train), face], ".pick");
  });
  const used = turn.take("buyTrainFromMinor");
  return [group("A new train", fresh), used.length > 0 && [h("h3", "Another minor's train"), secondHand(turn, used)]];
}

function secondHand(turn, moves) {
  const { minors, toAct } = turn.view.position;
  const ownerOf = (legal) => minors.find(({ minor }) => minor === legal.seller).owner;
  const offers = moves.toSorted((a, b) => (ownerOf(b) === toAct) - (ownerOf(a) === toAct));
  const whose = (legal) => (ownerOf(legal) === toAct ? "yours" : nameOf(turn.view, ownerOf(legal)));
  const which = select("offer", offers.map((legal, index) => [index, `${legal.train}-train of minor ${legal.seller} (${whose(legal)})`]));
  which.ariaLabel = "Train";
  const { price: least, maxPrice } = offers[0];
  const amount = h("input", { name: "price", type: "number", min: least, max: maxPrice, value: least, required: true });
  function buy({ offer, price }) {
    return turn.play({ buyTrainFromMinor: { ...offers[offer].move.buyTrainFromMinor, price: Number(price) } });
  }
  return form(".row.bargain", buy, which, field(`Price, up to ${forints(maxPrice)}`, amount), h("button", "Offer"));
}
