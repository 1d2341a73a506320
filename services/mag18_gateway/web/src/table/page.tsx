// A game's table: follows the game, and puts the parts together.
import type { ApiError, GameView } from "mag18-client";
import { useMemo } from "preact/hooks";
import { Welcome } from "../account/welcome";
import { api } from "../kit/api";
import { useLoad } from "../kit/load";
import { InMasthead, Pending, useTitle } from "../kit/page";
import { address } from "../kit/router";
import { isMe, session } from "../kit/session";
import { useWatch } from "../kit/watch";
import { Feed } from "./feed";
import { Game } from "./game";
import { HistoryBar } from "./history";
import { Invited } from "./invitation";
import { GameMap } from "./map/map";
import { Market } from "./market";
import { Players } from "./players";
import { Prompt } from "./prompt";
import { RoundBar } from "./round";
import { Tabs } from "./tabs/tabs";

export function TablePage({ id: gameId }: { id: string }) {
  const linkSecret = new URLSearchParams(address.value.hash.slice(1)).get("invitation");
  if (!linkSecret) return <Followed gameId={gameId} />;
  return session.value ? <ByLink gameId={gameId} linkSecret={linkSecret} /> : <Welcome />;
}

/** Whoever is at the table already needs no link, and may have opened one that has since ended. */
function ByLink({ gameId, linkSecret }: { gameId: string; linkSecret: string }) {
  const { value, error } = useLoad((options) => api.previewInvitation({ gameId, linkSecret }, options), [linkSecret]);
  if (error || value?.game?.seats.some((seat) => isMe(seat.holder)))
    return <Followed gameId={gameId} linkError={error} />;
  return value?.game ? <Invited game={value.game} linkSecret={linkSecret} /> : <Pending />;
}

function Followed({ gameId, linkError }: { gameId: string; linkError?: ApiError }) {
  const feed = useMemo(() => new Feed(gameId), []);
  const error = useWatch(
    (options) => feed.watch(options),
    (news) => feed.take(news),
    [],
  );
  const head = feed.head.value;
  return head && !error ? <Opened feed={feed} first={head} /> : <Pending error={error && (linkError ?? error)} />;
}

function Opened({ feed, first }: { feed: Feed; first: GameView }) {
  const { value: game, error } = useLoad(async (options) => {
    const [{ components }] = await Promise.all([api.getComponents({ gameId: feed.gameId }, options), feed.log.load()]);
    return components && new Game(feed, first, components);
  }, []);
  return game ? <Table game={game} /> : <Pending error={error} />;
}

function Table({ game }: { game: Game }) {
  const { head, view } = game;
  useTitle(
    [game.waitsForMe && "▶ Your turn", head.position?.roundName ?? "New table", head.title].filter(Boolean).join(" · "),
  );
  return (
    <div class="table" data-version={view.version}>
      <InMasthead>
        <RoundBar view={view} />
      </InMasthead>
      {head.origin?.tournamentId && <FollowTournament game={game} tournamentId={head.origin.tournamentId} />}
      <div class="board-side">
        <Players game={game} />
        <GameMap game={game} />
        <Market game={game} />
        <HistoryBar game={game} />
      </div>
      <div class="panel-side">
        <Prompt game={game} />
        <Tabs game={game} />
      </div>
    </div>
  );
}

/** The table does without it if it may not be read. */
function FollowTournament({ game, tournamentId }: { game: Game; tournamentId: string }) {
  useWatch(
    (options) => api.watchTournament({ tournamentId }, options),
    ({ view }) => {
      game.tournament.value = view;
    },
    [],
  );
  return null;
}
