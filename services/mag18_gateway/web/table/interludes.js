// What the prompt shows when no move is asked for: an offer or vote, a pause, the result, or the past.
import { button, h, table } from "../lib/dom.js";
import { gameCommand } from "../lib/games.js";
import { forints, listed } from "../lib/words.js";
import { nameOf } from "./game.js";

export function proposal(game, view) {
  const { kind, seat, waitingFor, move, toVersion } = view.proposal;
  const { train, seller, price } = move?.buyTrainFromMinor ?? {};
  const wish = {
    PROPOSAL_KIND_TRAIN: () => `offers ${forints(price)} for the ${train}-train of minor ${seller}, to go to ${view.position.company}`,
    PROPOSAL_KIND_UNDO: () => `asks to take the game back to version ${toVersion}`,
    PROPOSAL_KIND_END: () => "proposes to end the game and score it as it stands",
    PROPOSAL_KIND_PAUSE: () => "proposes a pause",
  }[kind]();
  const answer = (accept) => () => game.send("AnswerProposal", { expectedVersion: view.version, accept });
  return [
    h("h2", kind === "PROPOSAL_KIND_TRAIN" ? "An offer" : "A vote"),
    h("p", h("b", h("bdi", nameOf(view, seat))), ` ${wish}.`),
    h("p.hint", `Waiting for ${listed(waitingFor.map((each) => nameOf(view, each)))}.`),
    h(
      "div.row",
      game.waitsForMe && [button("Accept", answer(true), ".primary"), button("Decline", answer(false))],
      game.mySeats.some((mine) => mine.seat === seat) && button("Withdraw", () => game.send("WithdrawProposal")),
      toVersion > 0 && button("See that position", () => game.visit(toVersion), ".quiet"),
    ),
  ];
}

export function pause(game, { pause: { byReferee } }) {
  return [
    h("h2", byReferee ? "Paused by a referee" : "Paused"),
    h("p.hint", "Play and the clocks have stopped."),
    !byReferee && game.mySeats.length > 0 && button("Resume", () => game.send("ResumeGame"), ".primary"),
  ];
}

export function result(game, { seats }) {
  const ranked = seats.toSorted((a, b) => a.place - b.place);
  const winners = ranked.filter((seat) => seat.place === 1).map((seat) => seat.name);
  const rows = ranked.map(({ place, name, cash, worth }) => [[`${place}. `, h("bdi", name)], forints(cash), forints(worth - cash), h("b", forints(worth))]);
  return [
    h("h2.victory", `${listed(winners)} ${winners.length > 1 ? "share the win" : "wins"}`),
    table("Final scores", ["Player", "Cash", "Shares", "Total"], rows),
  ];
}

export function past(game, view) {
  const { version, position } = view;
  const { head } = game;
  const mayUndo = game.mySeats.length > 0 && head.status === "GAME_STATUS_PLAYING" && head.settings.undo !== "UNDO_POLICY_OFF";
  const undo = () => game.send("RequestUndo", { expectedVersion: game.head.version, toVersion: version });
  async function fork() {
    const { gameId } = await gameCommand("ForkGame", { gameId: game.id, atVersion: version });
    location.hash = `#/game/${gameId}`;
  }
  return [
    h("h2", `Looking back at version ${version}`),
    position && h("p.hint", `${position.roundName}, with ${nameOf(view, position.toAct)} to act.`),
    h(
      "div.row",
      button("Back to the present", () => game.visit(), ".primary"),
      position && [mayUndo && button("Undo to here", undo), button("Play a copy from here", fork)],
    ),
  ];
}
