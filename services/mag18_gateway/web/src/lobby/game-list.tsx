// Lists of games, each a link to its table.
import { GameStatus, type GameSummary, type GameView, type SeatView } from "mag18-client";
import { useEffect } from "preact/hooks";
import { api } from "../kit/api";
import { Paged, usePages } from "../kit/paged";
import { gamePath } from "../kit/router";
import { isMe } from "../kit/session";
import { counted, listed, word } from "../kit/words";
import { soleHolder } from "../table/people";

export type GameFilter = NonNullable<Parameters<typeof api.listGames>[0]>;

interface FoundGamesProps {
  filter: GameFilter;
  whenEmpty: string;
  pageSize?: number;
  /** Each change of it fetches the list again. */
  refreshes?: number;
}

/** Give it a `key` that changes with the filter. */
export function FoundGames({ filter, whenEmpty, pageSize, refreshes }: FoundGamesProps) {
  const pages = usePages(
    (page, options) => api.listGames({ ...filter, ...page }, options),
    (answer) => answer.games,
    [],
    pageSize,
  );
  useEffect(() => void (refreshes && pages.reload()), [refreshes]);
  return (
    <Paged pages={pages} whenEmpty={whenEmpty}>
      {(games) => <GameList games={games} />}
    </Paged>
  );
}

export function GameList({ games }: { games: GameSummary[] }) {
  return (
    <ul class="links">
      {games.map((game) => (
        <li key={game.gameId}>
          <a href={gamePath(game.gameId)}>
            <GameName game={game} />
            <span class="hint">{[standing(game), ...marks(game)].join(" · ")}</span>
            <span class="tag">
              {game.status === GameStatus.PLAYING ? game.roundName : word(GameStatus, game.status)}
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}

/** Its title, and who plays. */
export function GameName({ game }: { game: GameSummary | GameView }) {
  const alone = soleHolder(game);
  const names = alone ? [`${alone.handle} in all ${game.seats.length} seats`] : game.seats.filter(isTaken).map(nameIn);
  const players = names.length ? names.map((name, place) => [place > 0 && " · ", <bdi>{name}</bdi>]) : "An empty table";
  if (!game.title) return <strong>{players}</strong>;
  return (
    <span>
      <strong>
        <bdi>{game.title}</bdi>
      </strong>{" "}
      <small>{players}</small>
    </span>
  );
}

const isTaken = (seat: SeatView) => seat.holder || seat.bot || seat.invited || seat.place;
const nameIn = (seat: SeatView) => (seat.invited ? `${seat.invited.handle} (invited)` : seat.name);

function standing(game: GameSummary): string {
  const { status, seats, waitingFor, pause, origin, minPlayers } = game;
  const name = (seat: SeatView) => (soleHolder(game) ? `seat ${seat.seat}` : isMe(seat.holder) ? "you" : seat.name);
  const names = (chosen: SeatView[]) => listed(chosen.map(name));
  if (status === GameStatus.CANCELLED) return "Called off";
  if (status === GameStatus.FINISHED) {
    // A tournament's referee may have corrected the result, which only the game's own page finds out.
    return origin?.tournamentId ? "Over" : `Won by ${names(seats.filter((seat) => seat.place === 1))}`;
  }
  if (status === GameStatus.PLAYING) {
    return pause ? "Paused" : `Waiting for ${names(seats.filter(({ seat }) => waitingFor.includes(seat)))}`;
  }
  const range = minPlayers && minPlayers < seats.length ? `${minPlayers} to ${seats.length}` : seats.length;
  return `${range} players, ${counted(seats.filter((seat) => !isTaken(seat)).length, "open seat")}`;
}

function marks({ rated, settings, origin, seats }: GameSummary): string[] {
  const clock = settings?.clock?.kind.case;
  const all = [
    origin?.tournamentId && "tournament",
    rated && "rated",
    settings?.private && "private",
    clock && (clock === "liveClock" ? "live clock" : "slow clock"),
    seats.some((seat) => seat.clock?.flagged) && "a seat is out of time",
  ];
  return all.filter((mark): mark is string => Boolean(mark));
}
