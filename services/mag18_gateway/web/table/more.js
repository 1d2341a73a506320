// What is seldom needed: the table's terms, votes, giving up, and the game as files.
import { stream } from "../lib/api.js";
import { button, h } from "../lib/dom.js";
import { receiptBook } from "../lib/receipts.js";
import { OPTIONS, counted, word } from "../lib/words.js";

export function more(game) {
  const { head } = game;
  const mine = game.mySeats.filter((seat) => !seat.resigned && !seat.forfeited);
  const isPlaying = head.status === "GAME_STATUS_PLAYING" && mine.length > 0;
  return [isPlaying && [h("h3", "At the table"), acts(game, mine)], h("h3", "Files"), files(game), terms(head)];
}

export function terms({ settings, origin }) {
  const facts = [
    ...settings.options.map((option) => OPTIONS[option]),
    `Undo: ${word(settings.undo, "UNDO_POLICY")}`,
    settings.clock && `Out of time: ${word(settings.onExpiry, "EXPIRY_POLICY")}`,
    settings.private && "Private",
    origin?.imported && "Imported",
  ];
  return h(
    "p.row",
    facts.map((fact) => fact && h("span.tag", fact)),
    origin?.forkedFrom && h("a", { href: `#/game/${origin.forkedFrom}` }, "The game that this was copied from"),
    origin?.tournamentId && h("a", { href: `#/tournament/${origin.tournamentId}` }, "Its tournament"),
  );
}

function acts(game, mine) {
  const { seat, clock } = mine.find((each) => each.seat === game.head.position.toAct) ?? mine[0];
  const ifSure = (question, act) => () => confirm(question) && act();
  const holiday = `Take a day's holiday (${counted(clock?.holidayDaysLeft, "day")} left)`;
  return h(
    "div.row",
    button("Propose a pause", () => game.send("ProposePause")),
    button("Propose to end now", ifSure("End the game as it stands, if all agree?", () => game.play(game.head, { endGame: {} }))),
    clock?.holidayDaysLeft > 0 && button(holiday, () => game.send("TakeHoliday", { days: 1 })),
    button("Resign", ifSure(`Give up seat ${seat}? It will rank last.`, () => game.send("Resign", { seat })), ".danger"),
  );
}

function files({ id, head }) {
  const [audit, receipts] = [`${id}.audit.json`, `${id}.receipts.jsonl`];
  const exported = (label, name, format) => button(label, async () => save(name, await exportGame(id, format)));
  return [
    h(
      "div.row",
      exported("Audit file", audit, "EXPORT_FORMAT_AUDIT"),
      button("My receipts", async () => save(receipts, [await receiptBook(id)])),
      head.position && exported("Ledger", `${id}.csv`, "EXPORT_FORMAT_LEDGER"),
    ),
    h("p.hint", "This browser keeps the host's signature on each move that it makes or sees. To check the game against them:"),
    h("code", `mag18 audit verify ${audit} --receipt ${receipts}`),
  ];
}

async function exportGame(gameId, format) {
  const parts = [];
  for await (const { chunk } of stream("ExportService/ExportGame", { gameId, format })) {
    parts.push(Uint8Array.from(atob(chunk.data), (byte) => byte.charCodeAt(0)));
  }
  return parts;
}

function save(name, parts) {
  const href = URL.createObjectURL(new Blob(parts));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
