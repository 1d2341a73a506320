// The organiser's and the referees' desk: the next step, what waits for them, and announcements.

import type { GameSummary, TournamentView } from "mag18-client";
import { useState } from "preact/hooks";
import { api } from "../kit/api";
import { type Choice, Field, Select } from "../kit/fields";
import { Paged, usePages } from "../kit/paged";
import { gamePath, tournamentPath } from "../kit/router";
import { useEvery } from "../kit/timing";
import { counted, listed, when } from "../kit/words";
import { type Act, ActButton } from "../tournament/acts";
import type { Cup } from "../tournament/following";
import { isOpen, nameOf, roundName } from "../tournament/words";
import { codesOf } from "./codes";
import { EventButton } from "./event-acts";
import { NextStepButton } from "./round-acts";

const REFRESH_MS = 15_000;
const QUIET: Choice[] = [
  [60, "a minute"],
  [300, "5 minutes"],
  [1800, "30 minutes"],
  [21_600, "6 hours"],
  [172_800, "2 days"],
];
const USUAL_QUIET_SECONDS = 300;

const ANNOUNCE: Act = {
  name: "Announce",
  effect: "It goes on this page and into every entrant's inbox, and stays in the log for good.",
  withoutReason: true,
  fields: (
    <Field label="What to tell everybody">
      <textarea name="text" rows={4} required maxLength={1000} />
    </Field>
  ),
  send: (request, fields) => api.makeAnnouncement({ ...request, text: fields.text("text") }),
};

export function Desk({ cup }: { cup: Cup }) {
  const { view, isOrganiser } = cup;
  const hasGames = view.rounds.some(({ tables }) => tables.some((table) => table.gameId && isOpen(table)));
  const title = isOrganiser ? "Organiser's desk" : "Referee's desk";
  return (
    <section class="card stack" aria-label={title}>
      <h2>{title}</h2>
      <Matters cup={cup} />
      <NextStepButton cup={cup} />
      <div class="row">
        <ActButton view={view} heading="An announcement" acts={() => [ANNOUNCE]}>
          Announce…
        </ActButton>
        {isOrganiser && <EventButton cup={cup} />}
      </div>
      {hasGames && <Stalled view={view} />}
    </section>
  );
}

function Matters({ cup: { view, isOrganiser, isOver } }: { cup: Cup }) {
  const { progress, entrants, rounds } = view;
  if (!progress) return null;
  const path = tournamentPath(view.tournamentId);
  const link = (place: string, text: string) => <a href={`${path}${place}`}>{text}</a>;
  const codes = codesOf(view).length;
  const open = rounds.flatMap(({ tables }) => tables).filter(isOpen).length;
  const matters = [
    isOrganiser && !entrants.length && link("?show=entrants", "Enter the players"),
    progress.applicants > 0 && link("?show=entrants", `${counted(progress.applicants, "applicant")} to approve`),
    isOrganiser && codes > 0 && link("/codes", `${counted(codes, "code")} to give out`),
    !codes &&
      !isOver &&
      progress.unclaimed > 0 &&
      !view.settings?.cardboard &&
      link(isOrganiser ? "/codes" : "?show=entrants", `Unclaimed entries: ${progress.unclaimed}`),
    progress.checkInClosesAt &&
      `${entrants.filter((each) => each.checkedIn).length} of ${progress.entrants} have checked in.`,
    progress.postponed && "The next round could not be seated. The history says why.",
    progress.refusedTables > 0 &&
      link("?show=tables", `Tables whose game refused a command: ${progress.refusedTables}`),
    progress.qualifiersChanged &&
      link("?show=tables", "Who qualified has changed: reseat that round, or go on as it is"),
    open > 0 && !isOver && link("?show=tables", `${counted(open, "table")} with no result`),
    open > 0 && rounds.at(-1)?.cardboard && link("/sheets", "Print table sheets"),
  ];
  return <ul class="matters">{matters.map((matter) => matter && <li>{matter}</li>)}</ul>;
}

function Stalled({ view }: { view: TournamentView }) {
  const [seconds, setSeconds] = useState(USUAL_QUIET_SECONDS);
  const { tournamentId, rounds, progress } = view;
  const pages = usePages(
    (page, options) => api.listGames({ tournamentId, stalledFor: { seconds: BigInt(seconds) }, ...page }, options),
    (answer) => answer.games,
    [seconds, progress?.settledTables],
  );
  useEvery(REFRESH_MS, () => document.hidden || pages.reload());

  function line({ gameId, waitingFor, updatedAt, pause, seats }: GameSummary) {
    const round = rounds.find(({ tables }) => tables.some((table) => table.gameId === gameId));
    const table = round?.tables.find((each) => each.gameId === gameId);
    if (!round || !table) return null;
    const awaited = listed(waitingFor.map((seat) => nameOf(view, table.seats[seat - 1]?.entrant ?? 0)));
    return (
      <li key={gameId}>
        <a href={gamePath(gameId)}>{`Table ${table.table} of ${roundName(round)}`}</a>{" "}
        {pause ? "is paused" : `waits for ${awaited}`}
        {seats.some(({ clock }) => clock?.flagged) && ", and a clock has run out"}
        <small class="hint">Nothing has happened since {when(updatedAt)}.</small>
      </li>
    );
  }

  return (
    <section class="stack" aria-label="Stalled tables">
      <Field label="Stalled tables: those that have been quiet for">
        <Select
          choices={QUIET}
          initial={USUAL_QUIET_SECONDS}
          onChange={(event) => setSeconds(Number(event.currentTarget.value))}
        />
      </Field>
      <Paged pages={pages} whenEmpty="No table is stalled.">
        {(games) => <ul class="happened">{games.map(line)}</ul>}
      </Paged>
    </section>
  );
}
