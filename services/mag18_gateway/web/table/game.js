// One game as this page knows it: its latest view, the view on show, and the commands that change it.
import { call } from "../lib/api.js";
import { follow } from "../lib/follow.js";
import { gameCommand } from "../lib/games.js";
import { keepReceipt } from "../lib/receipts.js";
import { isMe } from "../lib/session.js";
import { latestOnly } from "../lib/timing.js";

export class Game {
  /** The latest view. */
  head = { version: 0 };
  /** An earlier view, while the history is looked at. */
  past = null;
  /** Called when either changes, and with each new entry of the log. */
  onChange = () => {};
  onEntry = () => {};
  #isSending = false;
  #serverAheadMs = 0;

  static async load(gameId) {
    const game = Object.assign(new Game(), { id: gameId });
    const [{ components }] = await Promise.all([call("ViewService/GetComponents", { gameId }), game.#reach(0)]);
    return Object.assign(game, { components });
  }

  get view() {
    return this.past ?? this.head;
  }

  get mySeats() {
    return this.head.seats.filter((seat) => isMe(seat.holder));
  }

  get waitsForMe() {
    return this.mySeats.some(({ seat }) => this.head.waitingFor.includes(seat));
  }

  get now() {
    return Date.now() + this.#serverAheadMs;
  }

  /** Follow the game, from the entry after this version. */
  watch(afterVersion, signal) {
    const onMessage = (news) => {
      afterVersion = news.version;
      if (news.entry) this.onEntry(news.entry);
      if (news.view) this.#take(news);
      if (news.version === this.head.version && news.suggestedRuns.length && !this.head.suggestedRuns.length) {
        this.head = { ...this.head, suggestedRuns: news.suggestedRuns };
        this.#changed();
      }
    };
    const request = () => ({ gameId: this.id, afterVersion, includeView: true });
    return follow("ViewService/WatchGame", request, onMessage, signal);
  }

  /** Show a version, or the present if none is given. */
  visit = latestOnly(async (atVersion = Infinity) => {
    const isPast = atVersion < this.head.version;
    this.past = isPast ? (await call("ViewService/GetGame", { gameId: this.id, atVersion })).view : null;
    this.onChange();
  });

  /** Send a command, or several of a kind, each at the version that the one before has left. */
  async send(method, first = {}, ...rest) {
    if (this.#isSending) return;
    this.#isSending = true;
    const { head } = this;
    try {
      let { version } = await gameCommand(method, { gameId: this.id, ...first });
      for (const request of rest) {
        ({ version } = await gameCommand(method, { gameId: this.id, ...request, expectedVersion: version }));
      }
      this.past = null;
      await this.#reach(version);
    } finally {
      this.#isSending = false;
      if (this.head !== head) this.onChange();
    }
  }

  /** Play moves that were chosen while looking at `view`. */
  play(view, move, ...more) {
    return this.send("PlayMove", { expectedVersion: view.version, move }, ...more.map((next) => ({ move: next })));
  }

  async #reach(minVersion) {
    if (this.head.version >= Math.max(minVersion, 1)) return;
    this.#take(await call("ViewService/GetGame", { gameId: this.id, minVersion }));
  }

  #take({ view, serverTime }) {
    this.#serverAheadMs = Date.parse(serverTime) - Date.now();
    const hasNewRuns = view.version === this.head.version && view.suggestedRuns.length > this.head.suggestedRuns.length;
    if (view.version <= this.head.version && !hasNewRuns) return;
    this.head = view;
    keepReceipt({ receipt: view.receipt, seen: true });
    this.#changed();
  }

  #changed() {
    if (!this.#isSending) this.onChange();
  }
}

export const seatOf = (view, seat) => view.seats[seat - 1];
export const nameOf = (view, seat) => seatOf(view, seat)?.name ?? "nobody";
