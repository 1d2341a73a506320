// What the visitor can do as a player: enter, check in, find their table, and withdraw.
import { type EntrantView, RoundTableStatus, type RoundTableView, type RoundView } from "mag18-client";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { Action } from "../kit/action";
import { api } from "../kit/api";
import { address, gamePath } from "../kit/router";
import { capitalised, listed, when } from "../kit/words";
import { type Act, ActButton } from "./acts";
import { codeIn, Entering } from "./entering";
import type { Cup } from "./following";
import { isOpen, nameOf, points, roundName } from "./words";

export function MyEntry({ cup, reload }: { cup: Cup; reload(): Promise<void> }) {
  const { view, me, isOver } = cup;
  if (me) {
    return (
      <section class="card stack" aria-label="Your entry">
        <h2>Your entry</h2>
        <Entered cup={cup} me={me} reload={reload} />
      </section>
    );
  }
  const hasCode = codeIn(address.value) !== "";
  const mayRegister = Boolean(view.settings?.openRegistration) && !view.rounds.length && !isOver;
  const takesCodes = hasCode || Boolean(view.progress?.unclaimed);
  if (!takesCodes && !mayRegister) return null;
  return (
    <Invitation isOpen={hasCode || (!cup.isReferee && !view.rounds.length)}>
      <Entering
        tournamentId={view.tournamentId}
        takesCodes={takesCodes}
        withoutCode={mayRegister ? "enter" : undefined}
        onEntered={reload}
      />
    </Invitation>
  );
}

function Invitation({ isOpen, children }: { isOpen: boolean; children: ComponentChildren }) {
  const wasOpen = useRef(false);
  wasOpen.current ||= isOpen;
  return (
    <details class="card" open={wasOpen.current}>
      <summary>Play in this tournament</summary>
      <div class="stack">{children}</div>
    </details>
  );
}

function Entered({ cup: { view, isOver }, me, reload }: { cup: Cup; me: EntrantView; reload(): Promise<void> }) {
  const { tournamentId, progress } = view;
  const line = view.standings.find(({ entrant }) => entrant === me.entrant);
  const closes = !me.withdrawn && !me.pending && progress?.checkInClosesAt;
  const standing = me.disqualified
    ? "You are disqualified as"
    : me.withdrawn
      ? "You have withdrawn as"
      : me.pending
        ? "You have applied as"
        : "You are entered as";
  const withdraw: Act = {
    name: "Withdraw",
    effect: "You forfeit your games in play, and play no later round. Your results so far stand.",
    cost: "Only a referee can let me back in",
    send: (request) => api.withdrawEntrant(request),
  };
  return (
    <>
      <p>
        {standing}{" "}
        <b>
          <bdi>{me.name}</bdi>
        </b>
        .{line && line.games + line.byes > 0 && ` You are ranked ${line.rank}, with ${points(line.points)}.`}
      </p>
      {closes && me.checkedIn && <p>You have checked in.</p>}
      {closes && !me.checkedIn && (
        <>
          <Action class="primary" run={() => api.checkInEntrant({ tournamentId }).then(reload)}>
            Check in
          </Action>
          <p class="hint">Check in by {when(closes)}, or you miss the round.</p>
        </>
      )}
      {!isOver &&
        !me.withdrawn &&
        view.rounds.map((round) => <MySeats key={round.round} view={view} round={round} entrant={me.entrant} />)}
      <div hidden={me.withdrawn || isOver}>
        <ActButton class="quiet" view={view} heading="Withdraw from the tournament?" acts={() => [withdraw]}>
          Withdraw…
        </ActButton>
      </div>
    </>
  );
}

function MySeats({ view, round, entrant }: { view: Cup["view"]; round: RoundView; entrant: number }) {
  const open = round.tables.filter(isOpen);
  const name = capitalised(roundName(round));

  function seatAt({ table, seats, status, gameId }: RoundTableView) {
    const seat = seats.findIndex((each) => each.entrant === entrant && !each.forfeited) + 1;
    if (!seat) return null;
    if (gameId && status === RoundTableStatus.PLAYING) {
      return (
        <a key={table} href={gamePath(gameId)}>
          <b>Go to your game at table {table}</b>
        </a>
      );
    }
    const awaited = seats.flatMap((each) => (view.entrants[each.entrant - 1]?.accountId ? [] : each.entrant));
    return (
      <p key={table}>
        {name}: you have seat {seat} at <b>table {table}</b>. {!round.startedAt && "It has not started."}
        {round.startedAt && !round.cardboard && !gameId && awaited.length > 0 && (
          <>It waits for {listed(awaited.map((each) => nameOf(view, each)))} to claim their entry.</>
        )}
      </p>
    );
  }

  if (!open.length) return null;
  return (
    <>
      {open.map(seatAt)}
      {round.byes.includes(entrant) && <p>{`${name}: you have a bye, worth ${points(round.byePoints)}.`}</p>}
      {round.alternates.includes(entrant) && (
        <p>{`${name}: you are alternate ${round.alternates.indexOf(entrant) + 1}.`}</p>
      )}
    </>
  );
}
