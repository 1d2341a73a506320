// A list of games, each a link to its table.
import { h } from "../lib/dom.js";
import { isMe } from "../lib/session.js";
import { counted, word } from "../lib/words.js";

/** `games` are summaries. `note` may say something else of a game than how it stands. */
export function gameList(games, whenEmpty, note = standing) {
  if (!games.length) return h("p.hint", whenEmpty);
  const row = (game) =>
    h(
      "a",
      { href: `#/game/${game.gameId}` },
      h("strong", game.seats.filter(isTaken).map((seat, place) => [place > 0 && " · ", h("bdi", seat.name)])),
      h("span.hint", note(game)),
      h("span.tag", game.status === "GAME_STATUS_PLAYING" ? game.roundName : word(game.status, "GAME_STATUS")),
    );
  return h("ul.links", games.map((game) => h("li", row(game))));
}

const isTaken = (seat) => seat.holder || seat.bot || seat.invited || seat.place;

function standing({ status, seats, waitingFor, pause }) {
  const name = (seat) => (isMe(seat.holder) ? "you" : seat.name);
  const names = (test) => seats.filter(test).map(name).join(", ");
  if (status === "GAME_STATUS_FINISHED") return `Won by ${names((seat) => seat.place === 1)}`;
  if (status === "GAME_STATUS_PLAYING") {
    return pause ? "Paused" : `Waiting for ${names(({ seat }) => waitingFor.includes(seat))}`;
  }
  return `${seats.length} players, ${counted(seats.filter((seat) => !isTaken(seat)).length, "open seat")}`;
}
