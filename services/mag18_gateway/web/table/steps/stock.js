// Buying and selling shares.
import { h, table } from "../../lib/dom.js";
import { forints } from "../../lib/words.js";
import { stake } from "../companies.js";
import { seatOf } from "../game.js";
import { namedToken } from "../tokens.js";

export function stock(turn) {
  const { position } = turn.view;
  const seat = seatOf(turn.view, position.toAct);
  const buys = [...turn.take("buyShare"), ...turn.take("buyDirectorCertificate")];
  const sales = turn.take("sellShares");
  const rows = position.majors.map((major) => {
    const its = (moves) => moves.filter((legal) => legal.major === major.major);
    return [
      h("span", { title: `Earns from ${turn.components.majors.find(({ id }) => id === major.major).earnsFrom}` }, namedToken(major.major)),
      major.price,
      major.cash,
      stake(seat, major),
      its(buys).map((legal) => turn.button(legal, legal.move.buyShare ? "Buy" : "Buy ★", ".small.primary")),
      h("div.sales", its(sales).map((legal) => turn.button(legal, `−${legal.shares}`, ".small"))),
    ];
  });
  return [
    h("p", "You have ", h("b", forints(seat.cash)), ` and ${seat.certificates} of at most ${position.certificateLimit} certificates.`),
    table(null, ["Major", "Price", "Cash", "Your %", "Buy", "Sell"], rows),
  ];
}
