// The players' cards, with their clocks.
import { h } from "../lib/dom.js";
import { isMe } from "../lib/session.js";
import { forints, timeSpan } from "../lib/words.js";
import { seatOf } from "./game.js";
import { ofMinor, token } from "./tokens.js";

export const players = (view) => view.seats.map((seat) => card(view, seat));

function card({ position, waitingFor, hotseat }, seat) {
  const tags = {
    you: isMe(seat.holder) && !hotseat,
    bot: seat.bot,
    priority: position?.priority === seat.seat,
    resigned: seat.resigned,
    forfeited: seat.forfeited,
  };
  return h(
    "li",
    { "aria-current": waitingFor.includes(seat.seat) },
    h(
      "div.who",
      h("span.seat", seat.seat),
      h("bdi", { title: seat.name }, seat.name),
      seat.clock && h("span.clock", { role: "timer", "data-seat": seat.seat }),
    ),
    position && h("div.money", h("b", forints(seat.cash)), h("span", ` worth ${seat.worth.toLocaleString("en")}`)),
    h(
      "div.owns",
      seat.minors.map(ofMinor).map(token),
      [...seat.supporters, ...Object.keys(tags).filter((tag) => tags[tag])].map((tag) => h("span.tag", tag)),
    ),
  );
}

export function showClocks(element, game) {
  for (const face of element.querySelectorAll(".clock")) {
    const { left, deadline, flagged } = seatOf(game.view, face.dataset.seat).clock ?? {};
    const seconds = deadline && !game.past ? (Date.parse(deadline) - game.now) / 1000 : parseFloat(left ?? 0);
    face.textContent = flagged ? "out of time" : timeSpan(seconds);
  }
}
