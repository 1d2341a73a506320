// What waits for the player, their games, other people's, and ways to start one.
import { GameStatus } from "mag18-client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Select } from "../kit/fields";
import { useEvery } from "../kit/timing";
import { TournamentShelf } from "../tournament/shelf";
import { FoundGames, type GameFilter } from "./game-list";
import { ImportGame } from "./import";
import { NewTable, QuickGame } from "./new-game";
import { Waiting } from "./waiting";

const REFRESH_MS = 5000;
const PAGE_SIZE = 8;
const MINE: Record<string, GameFilter> = {
  "Not over": { mine: true, statuses: [GameStatus.WAITING, GameStatus.PLAYING] },
  Finished: { mine: true, statuses: [GameStatus.FINISHED] },
  "As a referee": { refereedByMe: true },
  All: { mine: true },
};

export function Lobby() {
  const [refreshes, setRefreshes] = useState(0);
  const [mine, setMine] = useState("Not over");
  const refresh = () => setRefreshes((count) => count + 1);
  useEvery(REFRESH_MS, () => document.hidden || refresh());
  const games = (filter: GameFilter, whenEmpty: string) => (
    <FoundGames
      key={JSON.stringify(filter)}
      filter={filter}
      whenEmpty={whenEmpty}
      pageSize={PAGE_SIZE}
      refreshes={refreshes}
    />
  );
  const whichOfMine = (
    <Select
      aria-label="Which of your games"
      choices={Object.keys(MINE).map((name) => [name, name])}
      onChange={(event) => setMine(event.currentTarget.value)}
    />
  );
  return (
    <div class="page">
      <Waiting onNews={refresh} />
      <section class="hero">
        <div>
          <h1>All aboard</h1>
          <p>Take a seat against the bots, or open a table for friends.</p>
          <QuickGame />
        </div>
        <img src="/train.svg" alt="" width={520} height={190} />
      </section>
      <div class="stack">
        <Shelf title="Your games" beside={whichOfMine}>
          {games(MINE[mine] ?? {}, "You have none here.")}
        </Shelf>
        <Shelf title="Open seats">{games({ openSeats: true }, "No table is looking for players.")}</Shelf>
        <TournamentShelf refreshes={refreshes} />
        <Shelf title="Watch" beside={<a href="/games">Find a game</a>}>
          {games({ statuses: [GameStatus.PLAYING, GameStatus.FINISHED] }, "No game has started yet.")}
        </Shelf>
      </div>
      <div class="stack">
        <section class="card">
          <h2>New table</h2>
          <NewTable />
        </section>
        <ImportGame />
      </div>
    </div>
  );
}

function Shelf({
  title,
  beside,
  children,
}: {
  title: string;
  beside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card shelf" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {beside}
      </header>
      {children}
    </section>
  );
}
