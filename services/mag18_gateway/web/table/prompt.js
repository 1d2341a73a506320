// The panel that says what the game waits for, and offers the player's moves.
import { button, fill, h } from "../lib/dom.js";
import { isMe } from "../lib/session.js";
import { capitalised, counted, forints } from "../lib/words.js";
import { nameOf, seatOf } from "./game.js";
import { past, pause, proposal, result } from "./interludes.js";
import { joinButton, seating } from "./seats.js";
import { dividend } from "./steps/dividend.js";
import { draft } from "./steps/draft.js";
import { run } from "./steps/run.js";
import { station } from "./steps/station.js";
import { stock } from "./steps/stock.js";
import { track } from "./steps/track.js";
import { buyTrains } from "./steps/trains.js";
import { Turn } from "./steps/turn.js";
import { token, trains } from "./tokens.js";

const STEPS = {
  STEP_DRAFT: ["make a pick", draft],
  STEP_STOCK: ["trade shares", stock],
  STEP_TRACK: ["lay track", track],
  STEP_STATION: ["place a station", station],
  STEP_SCRAP: ["scrap a train, or not", () => null],
  STEP_RUN: ["run the trains", run],
  STEP_BUY_TRAIN: ["buy trains", buyTrains],
  STEP_DIVIDEND: ["pay a dividend", dividend],
};

export function promptPanel(game, map) {
  const content = h("div.stack");
  const announcement = h("p.unseen", { role: "status" });
  const element = h("section.prompt", { tabindex: -1, "aria-label": "What happens next" }, announcement, content);
  let shown = null;
  let turn = null;

  function update(view) {
    if (view === shown) return;
    shown = view;
    const hadFocus = map.element.contains(document.activeElement);
    turn?.end();
    turn = new Turn(game, view, map, turn);
    element.classList.toggle("mine", game.waitsForMe && !game.past);
    fill(content, situation(turn));
    element.scrollTop = 0;
    announcement.textContent = content.querySelector("h2").textContent;
    if (hadFocus && document.activeElement === document.body) element.focus({ preventScroll: true });
  }

  return { element, update };
}

function situation(turn) {
  const { game, view } = turn;
  if (game.past) return past(game, view);
  if (view.status === "GAME_STATUS_WAITING") return seating(game, view);
  if (view.status === "GAME_STATUS_CANCELLED") return h("h2", "This game was called off");
  if (view.status === "GAME_STATUS_FINISHED") return result(game, view);
  if (view.proposal) return proposal(game, view);
  if (view.pause) return pause(game, view);
  const { step, toAct } = view.position;
  const [task, choices] = STEPS[step];
  const isMine = isMe(seatOf(view, toAct).holder);
  const who = isMine ? `Your turn${view.hotseat ? `, seat ${toAct}` : ""}:` : `${nameOf(view, toAct)} is to`;
  return [
    h("h2", `${who} ${task}`),
    charter(view, game.components),
    isMine && choices(turn),
    h("div.row.closing", isMine && turn.rest(), view.seats.some((seat) => isMe(seat.invited)) && joinButton(game), undo(turn)),
  ];
}

function charter({ position: { company, minors, majors, thisTurn } }, components) {
  if (!company) return null;
  const minor = minors.find((each) => company === `minor ${each.minor}`);
  const { cash, price } = minor ?? majors.find((each) => each.major === company);
  const { name } = minor ? components.minors.find(({ id }) => id === minor.minor) : components.majors.find(({ id }) => id === company);
  const facts = [
    minor?.terrainTokens > 0 && counted(minor.terrainTokens, "terrain token"),
    thisTurn.terrainTokenActive && "the bank pays the next terrain",
    ...thisTurn.cars.map((car) => `${car} car`),
    price && `shares at ${forints(price)}`,
  ];
  return h(
    "div.charter",
    token(company),
    h("div", h("b", capitalised(company)), " ", h("span.hint", name)),
    h("div.row", h("b", forints(cash)), minor?.trains.length > 0 && trains(minor.trains), facts.map((fact) => fact && h("span.tag", fact))),
  );
}

function undo({ game, view }) {
  const offers = view.seats.filter((seat) => isMe(seat.holder) && seat.undo).map((seat) => seat.undo);
  const [latest] = offers.sort((a, b) => b.toVersion - a.toVersion);
  const request = () => game.send("RequestUndo", { expectedVersion: view.version, toVersion: latest.toVersion });
  return latest && button(latest.needsConsentOf.length ? "Ask to undo" : "Undo", request, ".quiet.undo");
}
