// One game as this page has it: the view on show, who looks at it, and the commands that change it.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";
import type { CommandResult, Components, GameView, MoveSchema, SeatView, TournamentView } from "mag18-client";
import { api } from "../kit/api";
import { sentenceOf, showRefusal } from "../kit/notices";
import { isMe } from "../kit/session";
import { oneAtATime } from "../kit/timing";
import type { Feed } from "./feed";
import { MapMarks } from "./map/marks";

export type MoveInit = MessageInitShape<typeof MoveSchema>;

export class Game {
  readonly id: string;
  readonly map = new MapMarks();
  readonly tournament = signal<TournamentView>();
  /** An earlier view, while the history is looked at. */
  readonly past = signal<{ view: GameView; isUndone: boolean }>();
  /** The version that was last asked for, which `past` is on its way to. */
  readonly wantedVersion = signal<number>();
  readonly isSending = signal(false);
  /** How often this page has changed a seat's standing orders, which no view tells of. */
  readonly orderChanges = signal(0);
  /** For each click that has made moves on this page, the versions before and after them. */
  readonly played: { from: number; to: number }[] = [];
  #lastSent = Promise.resolve();

  constructor(
    readonly feed: Feed,
    private readonly first: GameView,
    readonly components: Components,
  ) {
    this.id = feed.gameId;
  }

  get head(): GameView {
    return this.feed.head.value ?? this.first;
  }

  get view(): GameView {
    return this.past.value?.view ?? this.head;
  }

  get mySeats(): SeatView[] {
    return this.head.seats.filter((seat) => isMe(seat.holder));
  }

  /** Those of my seats that still have a say. */
  get myActiveSeats(): SeatView[] {
    return this.mySeats.filter((seat) => !seat.resigned && !seat.forfeited);
  }

  get waitsForMe(): boolean {
    return this.myActiveSeats.some(({ seat }) => this.head.waitingFor.includes(seat));
  }

  /** Shows a version, or the present if none is given. */
  visit(version?: number): Promise<void> {
    this.wantedVersion.value = version !== undefined && version < this.head.version ? Math.max(version, 1) : undefined;
    return this.#showWanted();
  }

  #showWanted = oneAtATime(async () => {
    const atVersion = this.wantedVersion.value;
    try {
      const answer = atVersion ? await api.getGame({ gameId: this.id, atVersion, skipSuggestedRuns: true }) : undefined;
      this.past.value = answer && { view: answer.view, isUndone: answer.undone };
    } catch (error) {
      showRefusal(sentenceOf(error));
    }
  });

  /** Sends a command after any that is being sent, and waits until the page shows what it did. */
  send(command: (request: { gameId: string }) => Promise<{ result: CommandResult }>): Promise<void> {
    const sendNow = async () => {
      this.isSending.value = true;
      try {
        await this.feed.reach(async () => (await command({ gameId: this.id })).result.version);
        await this.visit();
      } finally {
        this.isSending.value = false;
      }
    };
    this.#lastSent = this.#lastSent.then(sendNow, sendNow);
    return this.#lastSent;
  }

  /** Plays moves that were chosen while looking at `seen`, each at the version that the one before has left. */
  play(seen: GameView, move: MoveInit, ...more: MoveInit[]): Promise<void> {
    return this.send(async () => {
      let result = await api.play(seen, move);
      for (const next of more) result = await api.play(result, next);
      this.played.push({ from: seen.version, to: result.version });
      return { result };
    });
  }

  /** A place on the map, by its name if it has one. */
  place(hex: string): string {
    const name = cardOf(this.components.hexes, hex)?.name;
    return name ? `${name} (${hex})` : hex;
  }
}

export const seatOf = (view: GameView, seat: number) => view.seats[seat - 1];
export const nameOf = (view: GameView, seat: number) => seatOf(view, seat)?.name ?? "nobody";
export const cardOf = <Card extends { id: string | number }>(cards: Card[], id: Card["id"]) =>
  cards.find((card) => card.id === id);
