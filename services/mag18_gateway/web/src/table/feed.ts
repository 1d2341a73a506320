// What the server has told of one game: its latest view, its log, and the time.
import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { signal } from "@preact/signals";
import type { CallOptions, GameView, HistoryEntry, WatchGameResponse } from "mag18-client";
import { api } from "../kit/api";
import { Log } from "./log";

export class Feed {
  readonly head = signal<GameView>();
  readonly log: Log;
  #latest?: GameView;
  #watchedVersion?: number;
  #isHeld = false;
  #serverAheadMs = 0;

  constructor(readonly gameId: string) {
    this.log = new Log(gameId, () => this.#latest?.version ?? 0);
  }

  get now(): number {
    return Date.now() + this.#serverAheadMs;
  }

  watch(options: CallOptions) {
    const request = {
      gameId: this.gameId,
      afterVersion: this.#watchedVersion,
      includeView: true,
      skipSuggestedRuns: true,
    };
    return api.watchGame(request, options);
  }

  take(news: WatchGameResponse): void {
    this.#watchedVersion = news.version;
    this.#note(news);
  }

  /** Runs commands that end at a version, and shows no view between the present one and that. */
  async reach(commands: () => Promise<number>): Promise<void> {
    this.#isHeld = true;
    try {
      const minVersion = await commands();
      if (minVersion <= (this.#latest?.version ?? 0)) return;
      this.#note(await api.getGame({ gameId: this.gameId, minVersion, skipSuggestedRuns: true }));
    } finally {
      this.#isHeld = false;
      this.head.value = this.#latest;
    }
  }

  /** A title is outside the log, so no watch tells of it. */
  async setTitle(wanted: string): Promise<void> {
    const { title } = await api.setTitle({ gameId: this.gameId, title: wanted });
    this.#latest &&= { ...this.#latest, title };
    this.#note({});
  }

  #note({ view, entry, serverTime }: { view?: GameView; entry?: HistoryEntry; serverTime?: Timestamp }): void {
    if (serverTime) this.#serverAheadMs = timestampMs(serverTime) - Date.now();
    if (entry) this.log.add(entry);
    if (view && view.version > (this.#latest?.version ?? 0)) this.#latest = view;
    if (!this.#isHeld) this.head.value = this.#latest;
  }
}
